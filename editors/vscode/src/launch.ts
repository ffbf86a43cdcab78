// Decides which program is the server.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { type Event, extensions, type LogOutputChannel, Uri, workspace } from "vscode";
import which from "which";
import { SECTION, setting } from "./settings";

export interface Launch {
  command: string;
  args: string[];
  /** The interpreter that the user's code runs on, if they chose one. */
  python: string | undefined;
}

/** The part of the Python extension's API that we use. */
interface Environments {
  getActiveEnvironmentPath(): { path: string };
  resolveEnvironment(
    path: string,
  ): Promise<{ executable: { uri?: { fsPath: string } } } | undefined>;
  onDidChangeActiveEnvironmentPath: Event<unknown>;
}

const PYTHON_NAMES = ["", ".15", ".14", ".13", ".12", ".11"]
  .map((minor) => `python3${minor}`)
  .concat("python", "py");

/** Nothing in an untrusted workspace, because the workspace can select an environment. */
export async function pythonEnvironments(): Promise<Environments | undefined> {
  if (!workspace.isTrusted) return undefined;
  const extension = extensions.getExtension<{ environments?: Environments }>("ms-python.python");
  // Its failure to start is not ours: there is still PATH.
  return extension?.activate().then(
    (api) => api?.environments,
    () => undefined,
  );
}

/** Throws an error that tells the user what to do. */
export async function findServer(home: string, log: LogOutputChannel): Promise<Launch> {
  const python = (await configuredProgram("python")) ?? (await selectedPython());
  const installed =
    (await configuredProgram("path")) ??
    (python && (await installedBeside(python))) ??
    (await onPath("scope-ls"))[0];
  if (installed) return { command: installed, args: ["server"], python };

  const others = await Promise.all(PYTHON_NAMES.map(onPath));
  for (const command of [python ?? [], ...others].flat()) {
    if (await canRunServer(command, home)) {
      // -I keeps the workspace off the import path, and -S the environment's packages.
      return { command, args: ["-I", "-S", path.join(home, "bundled"), "server"], python };
    }
    log.info(`${command} is not Python 3.11 or later`);
  }
  throw new Error(
    `scope-ls needs Python 3.11 or later. Install it, or set "${SECTION}.python" to its path.`,
  );
}

async function configuredProgram(name: string): Promise<string | undefined> {
  const value = setting<string>(name);
  if (!value) return undefined;
  const program = value
    .replace(/^~(?=[/\\])/, homedir)
    .replace(/^\$\{workspaceFolder\}(?=[/\\])/, ".");
  let found: string | null | undefined;
  if (path.basename(program) === program) {
    [found] = await onPath(program);
  } else if (path.isAbsolute(program)) {
    found = await which(program, { nothrow: true });
  } else {
    // Even in the user's own settings, a relative path names a file of the workspace.
    const folder = workspace.workspaceFolders?.[0];
    if (!folder || !workspace.isTrusted) return undefined;
    found = await which(path.join(folder.uri.fsPath, program), { nothrow: true });
  }
  if (!found) {
    throw new Error(`scope-ls cannot start: the setting "${SECTION}.${name}" names no program.`);
  }
  return found;
}

async function selectedPython(): Promise<string | undefined> {
  const environments = await pythonEnvironments();
  const selected = environments?.getActiveEnvironmentPath().path;
  if (!selected) return undefined;
  return (await environments.resolveEnvironment(selected))?.executable.uri?.fsPath;
}

async function installedBeside(python: string): Promise<string | null> {
  const folder = path.dirname(python);
  // Outside a virtual environment, Windows keeps scripts one level below the interpreter.
  const folders = [folder, path.join(folder, "Scripts")];
  return which("scope-ls", { path: folders.join(path.delimiter), nothrow: true });
}

async function onPath(name: string): Promise<readonly string[]> {
  const search = serverEnvironment().PATH;
  return (search && (await which(name, { path: search, all: true, nothrow: true }))) || [];
}

/**
 * These variables lead into the workspace when the editor was started from an activated
 * environment. The server follows them too, when it looks for a newer Python.
 */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const mayRunFrom = (folder: string) =>
    path.isAbsolute(folder) &&
    (workspace.isTrusted || !workspace.getWorkspaceFolder(Uri.file(folder)));
  const environment = { ...process.env };
  for (const name of ["PATH", "VIRTUAL_ENV", "CONDA_PREFIX"]) {
    const folders = process.env[name]?.split(path.delimiter);
    environment[name] = folders?.filter(mayRunFrom).join(path.delimiter);
  }
  return environment;
}

async function canRunServer(python: string, cwd: string): Promise<boolean> {
  const check = "import sys; sys.exit(sys.version_info < (3, 11))";
  return promisify(execFile)(python, ["-I", "-S", "-c", check], { cwd, timeout: 30_000 }).then(
    () => true,
    () => false,
  );
}
