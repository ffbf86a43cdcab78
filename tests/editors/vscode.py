"""Drives a real VS Code: code-server on loopback, in a headless Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlencode
from uuid import uuid4

from playwright.sync_api import TimeoutError

from tests.editors.common import PATIENCE, eventually, installed
from tests.support.tools import ROOT, conda_program

STALL = 10  # Seconds, after which steps are taken again.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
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
        env=os.environ | {"PATH": path, "PYTHON": sys.executable},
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


# The box and the style of one character, by line and column in the active editor.
CHARACTER = """([line, column]) => {
  const editor = document.querySelector(".editor-group-container.active .monaco-editor");
  const top = (element) => parseFloat(element.style.top);
  const lines = [...(editor?.querySelectorAll(".view-lines > .view-line") ?? [])];
  const row = lines.sort((a, b) => top(a) - top(b))[line - 1];
  if (!row) return null;
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let offset = column - 1; texts.nextNode(); offset -= texts.currentNode.length) {
    if (offset >= texts.currentNode.length) continue;
    const range = new Range();
    range.setStart(texts.currentNode, offset);
    range.setEnd(texts.currentNode, offset + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    const style = getComputedStyle(texts.currentNode.parentElement);
    const dotted = style.textDecorationStyle === "dotted";
    return { x: x + width / 4, y: y + height / 2, colour: style.color, dotted };
  }
}"""


class Window:
    def __init__(self, page, server, file):
        self.page = page
        self.server = server
        self.file = file
        page.set_default_timeout(PATIENCE * 1000)
        address = server.address()
        payload = json.dumps([["openFile", f"vscode-remote://{address}{file}"]])
        page.goto(f"http://{address}/?{urlencode({'folder': file.parent, 'payload': payload})}")
        page.locator(".view-line").first.wait_for()

    def insist(self, steps):
        """Takes the steps again if one stalls: while it starts, VS Code drops keys and focus."""

        def attempt():
            with suppress(TimeoutError):
                steps()
                return True
            self.page.keyboard.press("Escape")

        self.page.set_default_timeout(STALL * 1000)
        eventually(attempt)
        self.page.set_default_timeout(PATIENCE * 1000)

    def configure(self, settings):
        """Replaces the settings. The title shows when VS Code has read them."""
        title = uuid4().hex

        def steps():
            self.server.write_settings("Machine", settings | {"window.title": title})
            self.page.wait_for_function("title => document.title == title", arg=title)

        self.insist(steps)

    def find(self, selector, text=None):
        return self.page.locator(selector, has_text=text).filter(visible=True).first

    def texts(self, selector):
        found = self.page.locator(selector).filter(visible=True).all_inner_texts()
        return [" ".join(text.split()) for text in found]

    def character(self, place):
        return eventually(lambda: self.page.evaluate(CHARACTER, place))

    def colour(self, place):
        return self.character(place)["colour"]

    def click(self, place):
        def steps():
            character = self.character(place)
            self.page.mouse.click(character["x"], character["y"])
            self.find(".statusbar-item", f"Ln {place[0]}, Col {place[1]}").wait_for()

        self.page.keyboard.press("Escape")
        self.insist(steps)

    def run(self, command):
        def steps():
            self.page.keyboard.press("F1")
            self.find(".quick-input-box input").fill(f">{command}")
            self.find(".quick-input-list .monaco-list-row.focused", command).wait_for()

        self.insist(steps)
        self.page.keyboard.press("Enter")

    def open_with(self, keys, selector, text=None):
        """Presses the keys, and returns what they open."""
        opened = self.find(selector, text)

        def steps():
            for key in keys.split():
                self.page.keyboard.press(key)
            opened.wait_for()

        self.insist(steps)
        return opened

    def show_problems(self):
        self.open_with("Control+Shift+m", ".markers-panel")

    def problems(self):
        """The line and the source of each error and warning in the Problems view."""
        rows = self.texts(".markers-panel .monaco-list-row:has(.error, .warning)")
        found = (re.search(r" (scope-ls|ty) \S+ \[Ln (\d+)", row) for row in rows)
        return sorted((int(match[2]), match[1]) for match in found)

    def notifications(self):
        return self.texts(".notification-list-item-message")
