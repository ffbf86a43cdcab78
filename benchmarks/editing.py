"""The servers, over stdio."""

import shutil
import time
from functools import partial
from statistics import median, quantiles

from benchmarks.bench import BARE_SERVER
from benchmarks.installing import corpus
from benchmarks.places import Places, spread
from benchmarks.sessions import Session, session, sessions, take_turns
from benchmarks.tables import US, Row, Target, beside
from tests.support.raw_client import position, span

SMALL, MEDIUM, LARGE = "textwrap", "_pydatetime", "_pydecimal"

_SCREEN = 60
_OF_LOCAL, _OF_GLOBAL = "highlights of a local", "highlights of a global"
_REQUESTS = {
    "hover": "hover",
    _OF_LOCAL: "documentHighlight",
    _OF_GLOBAL: "documentHighlight",
    "full tokens": "semanticTokens/full",
    "token delta": "semanticTokens/full/delta",
    "range tokens": "semanticTokens/range",
    "hints": "inlayHint",
    "code actions": "codeAction",
}


def _size(text):
    return f"{len(text.splitlines()):,} lines"


def _keystroke(bench, text, *peers):
    with sessions(bench, bench.servers(*peers), text) as opened:
        return take_turns(bench, opened, Places(text).in_bodies(), Session.press_and_undo)


def keystrokes(bench):
    for name, factor in (SMALL, 1), (MEDIUM, 1 / 2), (LARGE, 1 / 4):
        text = bench.module(name)
        figures = _keystroke(bench, text)
        yield Row(f"keystroke, {_size(text)}", "ms", figures, beside(figures, "ruff", factor))
    huge = _keystroke(bench, text * 10, "ruff", BARE_SERVER)
    for target in beside(huge, "ruff", 1 / 4), _twice(figures[US]):
        yield Row(f"keystroke, {_size(text * 10)}", "ms", huge, target)


def _twice(own_figure):
    return Target("within 2 times our own at a tenth of the size", 2 * own_figure)


def other_edits(bench):
    text = bench.module(LARGE)
    places = Places(text)
    edits = {
        "a new line": places.new_lines(),
        "top level": places.at_top_level(),
        "a class body": places.in_class_bodies(),
        "a signature": places.in_signatures(),
        "breaking the text": places.open_brackets(),
    }
    with sessions(bench, bench.servers("ruff", "ty"), text) as opened:

        def row(name, keys):
            figures = take_turns(bench, opened, keys, Session.press_and_undo)
            return Row(f"{name}, {_size(text)}", "ms", figures, beside(figures, "ruff"))

        for name, keys in edits.items():
            yield row(name, keys)
        bracket = spread(places.open_brackets(), 2)[1]
        for each in opened.values():
            each.press(bracket)
        elsewhere = [key._replace(shows=None) for key in places.in_bodies()]
        yield row("text left broken", [key for key in elsewhere if key.line != bracket.line])


def requests(bench):
    text = bench.module(LARGE)
    large, huge = _requests(bench, text, "ty"), _requests(bench, text * 10, US)
    for name, figures in large.items():
        yield Row(f"{name} after an edit, {_size(text)}", "ms", figures, beside(figures, "ty"))
    for name, figures in huge.items():
        target = None if name == "full tokens" else _twice(large[name][US])
        yield Row(f"{name} after an edit, {_size(text * 10)}", "ms", figures, target)


def _requests(bench, text, *peers):
    places = Places(text)
    keys = dict.fromkeys(_REQUESTS, places.in_bodies())
    keys |= {_OF_LOCAL: places.on_names(False), _OF_GLOBAL: places.on_names(True)}
    keys["code actions"] = places.within_names()
    with sessions(bench, bench.servers(*peers), text) as opened:
        previous = {}
        return {
            name: take_turns(bench, opened, keys[name], partial(_ask_after_edit, method, previous))
            for name, method in _REQUESTS.items()
        }


def _ask_after_edit(method, previous, opened, key):
    """`previous` holds each session's last result id. A server without deltas is asked for all."""
    if method.endswith("delta") and not previous.get(opened):
        method = method.removesuffix("/delta")
    opened.press(key)
    if method in ("hover", "documentHighlight"):
        # They have more to say of the real name than of the misspelt one.
        opened.undo(key)
    here = [each for each in opened.diagnostics if key.shows in each["message"]]
    screen = span(max(key.line - _SCREEN, 0), 0, key.line + 1, 0)
    params = {
        "position": position(key.line, key.column),
        "range": here[0]["range"] if method == "codeAction" else screen,
        "context": {"diagnostics": here},
        "previousResultId": previous.get(opened),
    }
    started = time.perf_counter()
    result = opened.client.ask(method, opened.uri, **params)
    seconds = time.perf_counter() - started
    if "full" in method:
        previous[opened] = result.get("resultId")
    if here:
        opened.undo(key)
    return seconds


def indexing(bench):
    """Keystrokes in a file of Django from the start of the server, and once it is indexed."""
    directory = corpus(bench.folder, "django")
    path = directory / "django/db/models/query.py"
    keys = spread(Places(path.read_text(encoding="utf-8")).in_bodies(), 40)
    busy, idle = [], []
    for _ in range(bench.runs):
        shutil.rmtree(directory / ".scope-ls-cache", ignore_errors=True)
        with session(bench, bench.servers()[US], path, directory) as opened:
            for seconds in busy, idle:
                for key in keys:
                    time.sleep(0.02)
                    seconds.append(opened.press_and_undo(key))
                time.sleep(3 * (seconds is busy))
    for name, share in ("median", 50), ("95th percentile", 95):
        during, after = (1000 * quantiles(each, n=100)[share - 1] for each in (busy, idle))
        figures = {US: during, "once indexed": after}
        work = f"keystroke while django is indexed, {name}"
        yield Row(work, "ms", figures, beside(figures, "once indexed", 2))


def first_diagnostics(bench, commands, path):
    """Median milliseconds from starting each server."""
    seconds = {tool: [] for tool in commands}
    for _ in range(bench.runs + 1):
        for tool, command in commands.items():
            started = time.perf_counter()
            with session(bench, command, path):
                seconds[tool].append(time.perf_counter() - started)
    return {tool: 1000 * median(times[1:]) for tool, times in seconds.items()}


def start(bench):
    text = bench.module(MEDIUM)
    figures = first_diagnostics(bench, bench.servers(), bench.write("edited.py", text))
    target = beside(figures, BARE_SERVER, 1.3)
    yield Row(f"start to first diagnostics, {_size(text)}", "ms", figures, target)


def memory(bench):
    text = bench.module(LARGE)
    with sessions(bench, bench.servers(), text) as opened:
        answering = take_turns(bench, opened, Places(text).in_bodies(), Session.press_and_undo)
        for tool in answering:
            if opened[tool].offers.get("semanticTokensProvider"):
                opened[tool].client.ask("semanticTokens/full", opened[tool].uri)
        figures = {tool: opened[tool].client.resident_megabytes() for tool in answering}
    work = f"resident after keystrokes and tokens, {_size(text)}"
    yield Row(work, "MB", figures, Target("under 60 MB", 60))
