"""The command line's grammar.

Only the chosen command's parser is built, and its arguments go into groups. For an argument that
is added to a parser itself, argparse sets up the help formatter, which imports a dozen modules.
"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from scope_ls import __version__
from scope_ls.semantics.versions import VERSIONS

if TYPE_CHECKING:
    from scope_ls.project.config.configuration import Configuration

Add = Callable[..., object]


def parse(argv: Sequence[str]) -> Namespace:
    """Raises `SystemExit` after printing help, or what is wrong."""
    if not argv or argv[0] not in _COMMANDS:
        parser = _overview()
        parser.parse_args(argv)
        parser.print_help()
        parser.exit()
    summary, define = _COMMANDS[argv[0]]
    parser = ArgumentParser(f"scope-ls {argv[0]}", description=summary, add_help=False)
    add = parser.add_argument_group("arguments").add_argument
    add("-h", "--help", action="help", help="show this help")
    define(add, parser)
    arguments, rest = parser.parse_known_args(argv[1:], Namespace(command=argv[0]))
    # argparse takes one run of paths only, and leaves those that come after a flag.
    if "paths" in arguments and not any(item.startswith("-") and item != "-" for item in rest):
        arguments.paths += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return arguments


def _overview() -> ArgumentParser:
    parser = ArgumentParser(
        "scope-ls", description="Shows what each Python name is, and catches scope mistakes."
    )
    parser.add_argument("--version", action="version", version=f"scope-ls {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", title="commands")
    for name, (summary, _) in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _check(add: Add, parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0, nothing at or above --fail-on; 1, findings; 2, trouble."
    formats = ("text", "concise", "json", "sarif", "github", "gitlab")
    add(
        "paths",
        nargs="*",
        type=_not_empty,
        metavar="PATH",
        help="files, directories or - (default: .)",
    )
    add("--format", choices=formats, default="text", help="(default: text)")
    add("--force-exclude", action="store_true", help="skip excluded paths even when named")
    add("--stdin-filename", metavar="PATH", help="the path that standard input stands for")
    add("--jobs", "-j", type=_count, metavar="N", help="the most processes (default: one a core)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")

    add = parser.add_argument_group("settings, on top of pyproject.toml's").add_argument
    _target(add)
    add("--fail-on", choices=("error", "warning", "info"), help="(default: error)")
    for flag, metavar, summary in (
        ("--select", "RULES", "run only these; 'default' and 'all' stand for those sets"),
        ("--ignore", "RULES", "do not run these"),
        ("--exclude", "PATTERNS", "skip these paths, written as in .gitignore"),
        ("--builtins", "NAMES", "names that exist without a binding"),
        ("--never-returns", "NAMES", "functions that always raise or exit"),
        ("--calls-at-once", "NAMES", "functions that call a function given to them and drop it"),
    ):
        add(flag, action="extend", type=_comma_list, metavar=metavar, help=summary)
    add("--baseline", metavar="FILE", help="report only what this file does not record")

    actions = parser.add_argument_group("actions")
    add = actions.add_mutually_exclusive_group().add_argument
    add("--write-baseline", type=_not_empty, metavar="FILE", help="record the findings there")
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--diff", action="store_true", help="show what --fix would change, and change nothing")
    actions.add_argument(
        "--unsafe-fixes",
        action="store_true",
        help="let --fix and --diff take each finding's preferred fix, though it is a guess",
    )


def _symbols(add: Add, parser: ArgumentParser) -> None:
    add("paths", nargs="+", type=_not_empty, metavar="PATH", help="files, directories or -")
    add("--format", choices=("tree", "json", "mermaid"), default="tree", help="(default: tree)")
    _target(add)


def _imports(add: Add, parser: ArgumentParser) -> None:
    add(
        "paths",
        nargs="*",
        type=_not_empty,
        metavar="PATH",
        help="files or directories (default: .)",
    )
    add("--format", choices=("tree", "json", "mermaid"), default="tree", help="(default: tree)")
    _target(add)


def _explain(add: Add, parser: ArgumentParser) -> None:
    add("location", metavar="FILE:LINE:COL", help="the line and the column count from 1")
    _target(add)


def _rule(add: Add, parser: ArgumentParser) -> None:
    add("name", nargs="?", metavar="NAME", help="the rule to explain")


def _server(add: Add, parser: ArgumentParser) -> None:
    add("--stdio", action="store_true", help="some clients add it; it has no effect")
    add("--clientProcessId", metavar="PID", help="likewise")


def _target(add: Add) -> None:
    add(
        "--target-version",
        choices=VERSIONS,
        metavar="VERSION",
        help=f"the Python to check for: {', '.join(VERSIONS)} (default: the lowest that "
        "requires-python allows, else the running one)",
    )
    add(
        "--python",
        metavar="PATH",
        help="an interpreter: its environment resolves imports, and it parses newer syntax",
    )


_COMMANDS = {
    "check": ("report the scope mistakes in files", _check),
    "symbols": ("print the symbol table of files", _symbols),
    "imports": ("print the import graph, and mark the cycles that fail", _imports),
    "explain": ("say why the name at a position has its kind", _explain),
    "rule": ("list the rules, or explain one", _rule),
    "server": ("run the language server on standard input and output", _server),
}


def _comma_list(text: str) -> list[str]:
    return [item.strip() for item in _not_empty(text).split(",") if item.strip()]


def _not_empty(text: str) -> str:
    """An unset shell variable must not turn into a check of nothing."""
    if not text.strip(", "):
        raise ArgumentTypeError("expected a value")
    return text


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"expected a number from 1 up, not {text!r}")
    return int(text)


def configuration_from(arguments: Namespace) -> Configuration:
    """The settings of the working directory's files, under the flags that were given."""
    from scope_ls.project.config.configuration import Configuration
    from scope_ls.project.config.settings import SETTING_NAMES

    given = {name: getattr(arguments, name.replace("-", "_"), None) for name in SETTING_NAMES}
    overrides = {name: value for name, value in given.items() if value is not None}
    return Configuration(overrides, python=arguments.python)
