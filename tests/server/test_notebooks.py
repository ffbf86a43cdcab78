"""Notebook sync, and scripts with cells."""

import pytest

from tests.support.raw_client import position, span

MARKDOWN, CODE = 1, 2
NOTEBOOK = "file:///nowhere/book.ipynb"


def cell(name):
    return f"vscode-notebook-cell:/nowhere/book.ipynb#{name}"


def item(name, text, language="python"):
    return {"uri": cell(name), "languageId": language, "version": 1, "text": text}


@pytest.fixture
def notebook(server):
    items = [
        item("title", "# Some words", "markdown"),
        item("a", "files = !ls\ntotal = 0"),
        item("b", "%%time\ndef f(x):\n    return lambda: x + total + gone\nfiles"),
        item("shell", "echo $HOME", "shellscript"),
    ]
    cells = [{"kind": CODE, "document": each["uri"]} for each in items]
    cells[0]["kind"] = MARKDOWN
    cells[1] |= {"metadata": {"tags": ["a"]}, "executionSummary": {"executionOrder": 1}}
    document = {"uri": NOTEBOOK, "notebookType": "jupyter-notebook", "version": 1, "cells": cells}
    server.notify(
        "notebookDocument/didOpen", {"notebookDocument": document, "cellTextDocuments": items}
    )
    yield server
    close(server)


def close(client):
    params = {"notebookDocument": {"uri": NOTEBOOK}, "cellTextDocuments": []}
    client.notify("notebookDocument/didClose", params)


def change(client, **cells):
    params = {"notebookDocument": {"uri": NOTEBOOK, "version": 2}, "change": {"cells": cells}}
    client.notify("notebookDocument/didChange", params)


def test_cells_share_a_scope_and_findings_stay_in_their_cell(notebook):
    rules = [notebook.rules(cell(name)) for name in ("title", "a", "b", "shell")]
    assert rules == [[], [], ["undefined-name"], []]
    assert notebook.published[cell("b")]["diagnostics"][0]["range"] == span(2, 31, 2, 35)
    close(notebook)
    assert notebook.rules(cell("b")) == []


def test_an_edit_of_one_cell_updates_the_others(notebook):
    edit = {"range": span(1, 0, 1, 0), "text": "gone = "}
    content = {"document": {"uri": cell("a"), "version": 5}, "changes": [edit]}
    change(notebook, textContent=[content])
    assert notebook.rules(cell("b")) == []
    assert notebook.published[cell("a")]["version"] == 5


def test_cells_come_go_move_and_change_kind(notebook):
    def splice(start, count, names, **documents):
        cells = [{"kind": CODE, "document": cell(name)} for name in names]
        array = {"start": start, "deleteCount": count, "cells": cells}
        change(notebook, structure={"array": array, **documents})

    splice(1, 0, ["new"], didOpen=[item("new", "gone = 1")])
    assert notebook.rules(cell("b")) == []
    splice(1, 3, ["a", "new", "b"])
    assert notebook.rules(cell("b")) == []
    change(notebook, data=[{"kind": MARKDOWN, "document": cell("new")}])
    assert notebook.rules(cell("b")) == ["undefined-name"]
    splice(1, 1, [], didClose=[{"uri": cell("a")}])
    assert notebook.rules(cell("b")) == ["undefined-name"] * 3


def test_a_change_of_metadata_alone_changes_nothing(notebook):
    params = {"notebookDocument": {"uri": NOTEBOOK, "version": 2}, "change": {"metadata": {"a": 1}}}
    notebook.notify("notebookDocument/didChange", params)
    assert notebook.rules(cell("b")) == ["undefined-name"]


def test_answers_count_lines_within_cells(notebook):
    total, b = position(2, 24), cell("b")
    assert notebook.ask("definition", b, position=total) == [
        {"uri": cell("a"), "range": span(1, 0, 1, 5)}
    ]
    assert "line 2 of cell 2" in notebook.ask("hover", b, position=total)["contents"]["value"]
    assert [each["range"] for each in notebook.ask("documentHighlight", b, position=total)] == [
        span(2, 23, 2, 28)
    ]
    assert notebook.ask("semanticTokens/full", b)["data"][:3] == [1, 4, 1]
    (hint,) = notebook.ask("inlayHint", b, range=span(0, 0, 9, 0))
    assert hint["position"] == position(2, 35)
    assert [symbol["name"] for symbol in notebook.ask("documentSymbol", b)] == ["f"]
    tree = notebook.ask("scope-ls/scopeTree", b)
    assert (tree["range"], len(tree["children"])) == (span(0, 0, 3, 5), 1)
    assert notebook.ask("hover", cell("title"), position=position(0, 3)) is None


def test_a_rename_reaches_every_cell(notebook):
    edit = notebook.ask("rename", cell("b"), position=position(2, 24), newName="amount")
    assert edit["changes"] == {
        cell("a"): [{"range": span(1, 0, 1, 5), "newText": "amount"}],
        cell("b"): [{"range": span(2, 23, 2, 28), "newText": "amount"}],
    }


def test_a_script_with_cells_gains_and_loses_a_magic(server, uri):
    server.open(uri, "# %%\nfiles\n")
    assert server.rules(uri) == ["undefined-name"]
    server.change(uri, span(1, 0, 1, 0), "files = !ls\n")
    assert server.rules(uri) == []
    server.change(uri, span(1, 8, 1, 9), "")
    assert [each["range"] for each in server.diagnostics(uri)] == [span(1, 8, 1, 10)]
    server.change(uri, span(1, 8, 1, 10), "1")
    assert server.rules(uri) == []
