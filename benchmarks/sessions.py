"""Several servers with the same file open, taking turns."""

import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from statistics import median

from benchmarks.places import spread
from benchmarks.tables import US
from tests.support.raw_client import DIAGNOSTICS, RawClient, change_message, span

PLACES_PER_TURN = 8

_PATIENCE = 60
# For the last server's background work to end.
_PAUSE = 0.05
_CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "inlayHint": {},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "semanticTokens": {
            "requests": {"range": True, "full": {"delta": True}},
            "tokenTypes": [],
            "tokenModifiers": [],
            "formats": ["relative"],
        },
    }
}


class Session:
    def __init__(self, client, path, root):
        self.client, self.uri = client, path.as_uri()
        text = path.read_text(encoding="utf-8")
        self.offers = client.initialize(root, _CAPABILITIES)["capabilities"]
        client.open(self.uri, text)
        self.diagnostics = client.diagnostics(self.uri)

    def press(self, key):
        """Seconds from sending the change to having diagnostics that show it."""
        where = span(key.line, key.column, key.line, key.column)
        return self._change(where, key.character, key.shows, True)

    def undo(self, key):
        end = (key.line + 1, 0) if key.character == "\n" else (key.line, key.column + 1)
        self._change(span(key.line, key.column, *end), "", key.shows, False)

    def press_and_undo(self, key):
        seconds = self.press(key)
        self.undo(key)
        return seconds

    def _change(self, where, text, word, is_wanted):
        client = self.client
        version = client.versions[self.uri] = client.versions[self.uri] + 1
        message = change_message(self.uri, version, where, text)
        started = time.perf_counter()
        client.write(message)
        while True:
            answer = client.read()
            seconds = time.perf_counter() - started
            if answer.get("method") == DIAGNOSTICS and answer["params"]["uri"] == self.uri:
                self.diagnostics = answer["params"]["diagnostics"]
                if word is None:
                    if answer["params"].get("version") == version:
                        return seconds
                elif any(word in each["message"] for each in self.diagnostics) == is_wanted:
                    return seconds


@contextmanager
def session(bench, command, path, root=None):
    options = {"cwd": bench.scratch, "env": bench.environment, "stderr": subprocess.DEVNULL}
    with RawClient(command, **options) as client:
        with client.within(_PATIENCE):
            opened = Session(client, path, root or path.parent)
        yield opened


@contextmanager
def sessions(bench, commands, text):
    path = bench.write("edited.py", text)
    with ExitStack() as stack:
        yield {
            tool: stack.enter_context(session(bench, command, path))
            for tool, command in commands.items()
        }


def take_turns(bench, opened, places, measure):
    """Median milliseconds of `measure(session, place)`. A peer that stops answering drops out."""
    chosen = spread(places, bench.runs * PLACES_PER_TURN)
    seconds = {tool: [] for tool in opened}
    for turn in range(bench.runs):
        for tool in list(seconds):
            time.sleep(_PAUSE)
            try:
                with opened[tool].client.within(_PATIENCE):
                    seconds[tool] += [measure(opened[tool], p) for p in chosen[turn :: bench.runs]]
            except (EOFError, BrokenPipeError):
                if tool == US:
                    raise
                print(f"{tool} stopped answering", file=sys.stderr)
                del seconds[tool]
    return {tool: 1000 * median(times) for tool, times in seconds.items()}
