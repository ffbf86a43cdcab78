"""The command line's grammar."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from functools import partial
from typing import TYPE_CHECKING

from scope_ls import __version__
from scope_ls.semantics.versions import VERSIONS

if TYPE_CHECKING:
    from scope_ls.project.configuration import Configuration

# Given no width, argparse imports shutil and three compression modules to ask for the terminal's.
_Parser = partial(ArgumentParser, formatter_class=partial(HelpFormatter, width=80))


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="scope-ls", description="Shows what each Python name is, and catches scope mistakes."
    )
    parser.add_argument("--version", action="version", version=f"scope-ls {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, formatter_class=parser.formatter_class
        )

    _add_check(command("check", "report the scope mistakes in files"))

    symbols = command("symbols", "print the symbol table of files")
    symbols.add_argument("paths", nargs="+", metavar="PATH", help="a file, a directory or -")
    symbols.add_argument("--format", choices=("tree", "json", "mermaid"), default="tree")
    _add_target(symbols)

    explain = command("explain", "say why the name at a position has its kind")
    explain.add_argument("location", metavar="FILE:LINE:COL", help="both count from 1")
    _add_target(explain)

    rule = command("rule", "list the rules, or explain one")
    rule.add_argument("name", nargs="?", metavar="NAME")

    server = command("server", "run the language server on standard input and output")
    server.add_argument("--stdio", action="store_true", help="the only transport; has no effect")
    server.add_argument("--clientProcessId", metavar="PID", help="some clients add it; no effect")
    return parser


def _add_target(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--target-version",
        choices=VERSIONS,
        metavar="VERSION",
        help=f"the Python to check for: {', '.join(VERSIONS)} (default: the lowest that "
        "requires-python allows, else the running one)",
    )
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="an interpreter: its environment resolves star imports, and it parses newer syntax",
    )


def _add_check(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0, nothing at or above --fail-on; 1, findings; 2, trouble."
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, a directory or - (default: .)")
    add(
        "--format", choices=("text", "concise", "json", "sarif", "github", "gitlab"), default="text"
    )
    _add_target(parser)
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
    add("--force-exclude", action="store_true", help="skip excluded paths even when named")
    add("--stdin-filename", metavar="PATH", help="the path that standard input stands for")
    add("--baseline", metavar="FILE", help="report only what this file does not record")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--write-baseline", metavar="FILE", help="record the findings in this file")
    add("--fix", action="store_true", help="mend code that fails and has one clear repair")
    add("--diff", action="store_true", help="show what --fix would change, and change nothing")
    add = parser.add_argument
    add("--jobs", "-j", type=_count, metavar="N", help="the most processes (default: one a core)")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def _comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"expected a number from 1 up, not {text!r}")
    return int(text)


def configuration_from(arguments: Namespace) -> Configuration:
    """The settings of the working directory's files, under the flags that were given."""
    from scope_ls.project.configuration import Configuration
    from scope_ls.project.settings import SETTING_NAMES

    given = {name: getattr(arguments, name.replace("-", "_"), None) for name in SETTING_NAMES}
    overrides = {name: value for name, value in given.items() if value is not None}
    return Configuration(overrides, python=arguments.python)
