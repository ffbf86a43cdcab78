"""Starting VS Code is slow, so each test follows a user through several steps."""

import json
import re

from tests.editors import common as sample
from tests.editors.common import ALONE, WITH_TY, eventually, settles

# The defaults of scopeLs.cell, scopeLs.free and scopeLs.global.
PALETTES = {
    "Dark Modern": ["rgb(255, 162, 62)", "rgb(255, 122, 198)", "rgb(127, 220, 90)"],
    "Light Modern": ["rgb(179, 77, 0)", "rgb(196, 18, 122)", "rgb(43, 117, 0)"],
    "Default High Contrast": ["rgb(255, 176, 0)", "rgb(255, 128, 223)", "rgb(125, 255, 90)"],
    "Default High Contrast Light": ["rgb(143, 60, 0)", "rgb(160, 0, 95)", "rgb(28, 89, 0)"],
}
THEME_FUNCTION = "rgb(220, 220, 170)"
# Only a server can tell that a name is a module.
THEME_MODULE = "rgb(78, 201, 176)"
SCOPES_VIEW = ".sidebar .customview-tree .monaco-list-row"


def kind_colours(window):
    return [window.colour(place) for place in (sample.CELL, sample.FREE, sample.MODULE_VARIABLE)]


def open_sample(vscode, workspace, beside):
    if beside:
        (workspace / "ty.toml").touch()
    window = vscode(settings={"editor.inlayHints.enabled": "off"})
    window.show_problems()
    settles(window.problems, WITH_TY if beside else ALONE)
    return window


def test_findings_colours_hover_and_fixes(vscode, workspace, beside):
    window = open_sample(vscode, workspace, beside)
    eventually(window.page.locator(".squiggly-error").count)

    settles(lambda: kind_colours(window), PALETTES["Dark Modern"])
    assert window.character(sample.FUNCTION)["dotted"]
    assert not window.character(sample.LOCAL)["dotted"]
    settles(lambda: window.colour(sample.FUNCTION), THEME_FUNCTION)
    if beside:
        settles(lambda: window.colour(sample.IMPORTED), THEME_MODULE)

    window.click(sample.FREE)
    window.open_with("Control+k Control+i", ".monaco-hover", re.compile("count.*free|free.*count"))

    window.click(sample.MISSPELT)
    window.choose_fix("'amount'")
    settles(window.file.read_text, sample.RESPELT)
    window.click(sample.ACCIDENTAL_LOCAL)
    window.choose_fix("global total")
    settles(window.file.read_text, sample.WITH_GLOBAL.replace("amuont", "amount"))
    settles(window.problems, [])


def test_outline_and_renames(vscode, workspace, beside):
    window = open_sample(vscode, workspace, beside)
    page = window.page

    window.click(sample.FREE)
    rows = ".quick-input-list .monaco-list-row"
    window.open_with("Control+Shift+o", rows, "make_counter")
    assert sum(row.startswith("make_counter") for row in window.texts(rows)) == 1

    window.click(sample.FREE)
    window.run("scope-ls: Rename Safely")
    box = page.locator(".quick-input-widget", has_text="Rename Safely").filter(visible=True)
    settles(box.locator(".quick-input-box input").input_value, "count")
    page.keyboard.insert_text("total")
    box.locator(".quick-input-message", has_text="total").wait_for()
    box.locator(".quick-input-box input").fill("tally")
    box.locator(".quick-input-message", has_text="total").wait_for(state="hidden")
    page.keyboard.press("Enter")
    settles(window.file.read_text, sample.RENAMED)

    window.click(sample.FREE)
    window.open_with("F2", ".rename-box input").fill("count")
    page.keyboard.press("Enter")
    settles(window.file.read_text, sample.SAMPLE)


def test_scopes_view_status_bar_and_hints(vscode):
    window = vscode()
    eventually(lambda: any("captures" in line for line in window.texts(".view-line")))
    window.click(sample.FREE)
    window.page.locator(".statusbar-item", has_text="make_counter › bump").click()  # noqa: RUF001
    settles(lambda: window.texts(f"{SCOPES_VIEW}.selected .label-name"), ["bump"])
    window.click(sample.LOCAL)
    settles(lambda: window.texts(f"{SCOPES_VIEW}.selected .label-name"), ["record"])

    window.page.locator(SCOPES_VIEW, has_text=re.compile(r"count\s*cell")).click()
    window.find(".statusbar-item", "Ln 7, Col 5").wait_for()

    window.configure({"scope-ls.inlay-hints": False})
    eventually(lambda: not any("captures" in line for line in window.texts(".view-line")))


def test_themes_settings_and_commands(vscode):
    window = vscode()
    for theme, palette in PALETTES.items():
        window.configure({"workbench.colorTheme": theme})
        settles(lambda: kind_colours(window), palette)
    window.configure({"workbench.colorCustomizations": {"scopeLs.free": "#010203"}})
    settles(lambda: window.colour(sample.FREE), "rgb(1, 2, 3)")
    window.run("scope-ls: Toggle Colours")
    eventually(lambda: window.colour(sample.FREE) == window.colour(sample.LOCAL))

    window.show_problems()
    settles(window.problems, ALONE)
    window.configure({"scope-ls.ignore": ["undefined-name"]})
    settles(window.problems, [(18, "scope-ls")])

    window.run("scope-ls: Restart Server")
    settles(lambda: len(window.server.launches()), 2)
    settles(window.problems, [(18, "scope-ls")])
    window.run("scope-ls: Show Log")
    eventually(lambda: any("Running" in line for line in window.texts(".panel .view-line")))


def test_untitled_file(vscode):
    window = vscode(settings={"files.defaultLanguage": "python"})
    window.show_problems()
    settles(window.problems, ALONE)
    window.page.keyboard.press("Control+Alt+n")
    window.page.locator(
        ".editor-group-container .monaco-editor.focused[data-uri^=untitled]"
    ).wait_for()
    window.page.keyboard.insert_text("total = absent")
    settles(window.problems, [(1, "scope-ls"), *ALONE])
    settles(lambda: window.colour((1, 1)), PALETTES["Dark Modern"][2])


def test_notebook(vscode, workspace):
    sources = [
        "files = !ls\ntotal = 0",
        "%%bash\necho $HOME",
        "print(files, total)\n\nprint(later)",
    ]
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"language_info": {"name": "python"}},
        "cells": [cell | {"source": source} for source in sources],
    }
    (workspace / "study.ipynb").write_text(json.dumps(notebook))
    window = vscode()
    window.show_problems()
    # While it is closed it has no cells to point at, so the finding is at its start.
    settles(window.problems, [(1, "scope-ls"), *ALONE])
    window.find(".explorer-item", "study.ipynb").click()
    # The cells share one scope, and the magics are understood: only `later` is unbound.
    settles(window.problems, [(3, "scope-ls"), *ALONE])
    name = window.find(".notebookOverlay .view-line span span", re.compile("^total$"))
    colour = "element => getComputedStyle(element).color"
    settles(lambda: name.evaluate(colour), PALETTES["Dark Modern"][2])

    name.click()
    window.find(".notebookOverlay .monaco-editor.focused").wait_for()
    window.find(".statusbar-item", "module").wait_for()
    window.page.keyboard.press("Home")
    window.page.keyboard.insert_text("later = ")
    settles(window.problems, ALONE)
