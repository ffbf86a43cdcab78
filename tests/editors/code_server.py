"""Builds the extension, and serves a real VS Code with it on loopback."""

import json
import os
import re
import shutil
import signal
import subprocess

from tests.editors.common import eventually, installed
from tests.support.tools import ROOT, conda_program, python

QUIET_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "files.autoSave": "afterDelay",
    "files.autoSaveDelay": 100,
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def node():
    return conda_program("code-server", "node", "code-server")


def build_extension(folder):
    """Runs the documented command in a copy of the project, and returns the .vsix."""
    generated = shutil.ignore_patterns("node_modules", "bundled", "dist", "*.vsix", "__pycache__")
    for tree in ("scope_ls", "editors/vscode"):
        shutil.copytree(ROOT / tree, folder / tree, ignore=generated)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, folder)
    path = os.pathsep.join([str(node().parent), os.environ["PATH"]])
    subprocess.run(
        ["npm", "--prefix", "editors/vscode", "run", "package"],
        cwd=folder,
        env=os.environ | {"PATH": path, "PYTHON": str(python("3.11"))},
        check=True,
    )
    [vsix] = folder.glob("editors/vscode/*.vsix")
    return vsix


class CodeServer:
    """Its PATH is the workspace's `bin`, then `programs`, a folder that starts empty."""

    def __init__(self, folder, workspace, vsix, *flags):
        self.programs = folder / "programs"
        self.programs.mkdir()
        self.data = folder / "data"
        environment = {
            "HOME": str(folder),
            "PATH": f"{workspace / 'bin'}{os.pathsep}{self.programs}",
            "EXTENSIONS_GALLERY": "{}",
            "VSCODE_CLI": "1",  # Or it takes its PATH from a login shell.
            "TY": installed("ty"),
        }
        entry = node().parents[1] / "share/code-server/out/node/entry.js"
        command = [node(), entry, "--user-data-dir", self.data]
        command += ["--extensions-dir", folder / "extensions"]
        shutil.copytree(ROOT / "tests/editors/extensions", folder / "extensions")
        # The second server's client borrows vscode-languageclient from our build.
        (folder / "node_modules").symlink_to(vsix.parent / "node_modules")
        subprocess.run([*command, "--install-extension", vsix], env=environment, check=True)

        self.write_settings("User", QUIET_SETTINGS)
        command += ["--auth=none", "--bind-addr=127.0.0.1:0", *flags]
        command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
        self.log = folder / "code-server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=environment, stdout=log, stderr=log, start_new_session=True
            )

    def address(self):
        return eventually(lambda: re.search(r"http://(127.0.0.1:\d+)", self.log.read_text()))[1]

    def write_settings(self, level, settings):
        """Both levels are the user's own. code-server watches only "Machine" for changes."""
        (self.data / level).mkdir(parents=True, exist_ok=True)
        (self.data / level / "settings.json").write_text(json.dumps(settings))

    def launches(self):
        """The commands with which the extension has started its server."""
        logs = self.data.glob("logs/**/scope-ls.log")
        return [found for log in logs for found in re.findall("Running (.*)", log.read_text())]

    def close(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
