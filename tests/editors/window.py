"""Drives a real VS Code window, in a headless Chromium."""

import json
import re
from contextlib import suppress
from urllib.parse import urlencode
from uuid import uuid4

from playwright.sync_api import TimeoutError

from tests.editors.common import PATIENCE, eventually

STALL = 10  # Seconds, after which steps are taken again.

# In one step: a locator finds elements first and reads them later, when they may be gone.
TEXTS = """selector => [...document.querySelectorAll(selector)]
  .filter((element) => element.checkVisibility())
  .map((element) => element.innerText)"""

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
            return False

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
        found = self.page.evaluate(TEXTS, selector)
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

    def choose_fix(self, title):
        fix = self.find(".action-widget .monaco-list-row", title)

        def steps():
            self.page.keyboard.press("Control+.")
            eventually(
                lambda: (
                    "focused" in fix.get_attribute("class") or self.page.keyboard.press("ArrowDown")
                )
            )

        self.insist(steps)
        self.page.keyboard.press("Enter")

    def show_problems(self):
        self.open_with("Control+Shift+m", ".markers-panel")

    def problems(self):
        """The line and the source of each error and warning in the Problems view."""
        rows = self.texts(".markers-panel .monaco-list-row:has(.error, .warning)")
        found = [re.search(r" (scope-ls|ty) \S+ \[Ln (\d+)", row) for row in rows]
        assert all(found), rows
        return sorted((int(match[2]), match[1]) for match in found)

    def notifications(self):
        return self.texts(".notification-list-item-message")
