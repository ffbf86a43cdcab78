"""Long use of a server. Each exercise gives the megabytes that it held, as it went."""

import argparse
import ast
import inspect
import random

from tests.support.raw_client import position, span

SAMPLES = 5


def real_module():
    return inspect.getsource(argparse)


def statement_starts(text):
    """Of the simple statements that open a function's body or follow one there, from 0."""
    lines = text.split("\n")
    return sorted(
        (node.lineno - 1, node.col_offset)
        for function in ast.walk(ast.parse(text))
        if isinstance(function, ast.FunctionDef)
        for node in function.body
        if isinstance(node, ast.Assign | ast.Return)
        and lines[node.lineno - 1][: node.col_offset].isspace()
    )


def keep_editing(client, text, edits):
    """Each edit is undone by the next: a new name, a new line, broken text, a new global."""
    uri, chance, places = "untitled:edited", random.Random(0), statement_starts(text)
    client.open(uri, text)
    tokens, held = client.ask("semanticTokens/full", uri), []
    for done in range(2, edits + 1, 2):
        line, column = chance.choice(places)
        typed = chance.choice([f"name{done}; ", "\n" + " " * column, "(", f"x = lambda: n{done}; "])
        if done % 100 == 0:
            line, column, typed = 0, 0, f"top{done} = 1\n"
        *whole, last = typed.split("\n")
        end = line + len(whole), len(last) + (0 if whole else column)
        for where, new in [
            (span(line, column, line, column), typed),
            (span(line, column, *end), ""),
        ]:
            client.change(uri, where, new)
            client.diagnostics(uri)
            client.ask("hover", uri, position=position(line, column))
        tokens = client.ask("semanticTokens/full/delta", uri, previousResultId=tokens["resultId"])
        if done % (edits // SAMPLES) == 0:
            held.append(client.resident_megabytes())
    client.close(uri)
    return held


def keep_opening(client, text, times, folder):
    """Another file stays open meanwhile, as in an editor."""
    client.open("untitled:stays", "")
    held = []
    for done in range(1, times + 1):
        uri = (folder / f"module{done}.py").as_uri()
        client.open(uri, f"{text}\nname{done}\n")
        client.diagnostics(uri)
        client.ask("semanticTokens/full", uri)
        client.close(uri)
        if done % (times // SAMPLES) == 0:
            client.settle()
            held.append(client.resident_megabytes())
    return held
