// Builds the .vsix: the extension as one script, and the server with its dependencies.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const PROJECT = "../..";
const PYTHON = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

function bundleServer() {
  // Only pure-Python wheels fit these tags, so the copy runs on every platform.
  const anyPython = "--only-binary=:all: --implementation=py --abi=none --platform=any".split(" ");
  const install = "-m pip install --quiet --no-compile --target=bundled".split(" ");
  rmSync("bundled", { recursive: true, force: true });
  execFileSync(PYTHON, [...install, ...anyPython, "--python-version=3.11", PROJECT], {
    stdio: "inherit",
  });
  // These two hold paths of the building machine.
  rmSync("bundled/bin", { recursive: true, force: true });
  rmSync(`bundled/scope_ls-${version}.dist-info/direct_url.json`);
  // Python runs a directory that has a __main__.py, and imports from it even when isolated.
  copyFileSync("bundled/scope_ls/__main__.py", "bundled/__main__.py");
}

async function bundleExtension() {
  const { metafile } = await build({
    entryPoints: ["src/extension.ts"],
    outfile: "dist/extension.js",
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  writeFileSync("dist/third-party-licences.txt", licencesOf(Object.keys(metafile.inputs)));
}

function licencesOf(files) {
  const packages = new Set(files.flatMap((file) => file.match(/^.*node_modules\/[^/]+/) ?? []));
  const notices = [...packages].map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("/").at(-1)}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
  });
  return notices.join("\n\n");
}

const [, version] = readFileSync(`${PROJECT}/scope_ls/__init__.py`, "utf8").match(
  /^__version__ = "(.+)"/m,
);
bundleServer();
await bundleExtension();
await createVSIX({
  version,
  gitTagVersion: false,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
