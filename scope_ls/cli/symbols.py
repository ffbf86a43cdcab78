"""`scope-ls symbols`: the symbol table of each file."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from scope_ls.cli.arguments import configuration_from
from scope_ls.cli.symbol_formats import FORMATS, Listing
from scope_ls.cli.terminal import Palette, complain
from scope_ls.ide.symbol_table import symbol_table
from scope_ls.project.files.discovery import find_files
from scope_ls.project.loader import open_file
from scope_ls.project.problems import NewerPythonFound, Problem, internal_error
from scope_ls.semantics.scopes.module import Module


def run(arguments: Namespace) -> int:
    """The status is 1 if part of a file does not parse, and 2 if a file gets no table at all."""
    configuration = configuration_from(arguments)
    found = find_files(arguments.paths, configuration)
    form, palette = FORMATS[arguments.format], Palette(sys.stdout)
    problems = list(found.problems)
    syntax_errors: list[str] = []
    texts: list[str] = []
    for number, file in enumerate(found.files):
        path = configuration.relative(file.path)
        try:
            analysis, notebook = open_file(file.path, configuration)
            listing = Listing(path, number, symbol_table(analysis.module), notebook)
            texts.append("".join(f"{line}\n" for line in form.lines(listing, palette)))
            syntax_errors += _first_syntax_error(analysis.module, listing)
            analysis.close()
        except Problem as problem:
            problems.append(str(problem))
        except NewerPythonFound:
            raise  # The whole command runs again there, which is why nothing is printed yet.
        except Exception as error:
            problems.append(f"{path}: {internal_error(error)}")
    if texts:
        sys.stdout.write(form.heading + form.separator.join(texts))
    for message in syntax_errors + problems:
        complain(message)
    return 2 if problems else 1 if syntax_errors else 0


def _first_syntax_error(module: Module, listing: Listing) -> Iterator[str]:
    faults = [node.fault.moved(unit.line(node)) for unit in module.units for node in unit.broken]
    if faults:
        message, span, _ = min(faults, key=lambda fault: fault.span)
        place = f"{listing.path}, {listing.describe(span.line)}"
        yield f"{place}: {message}; the names in text that does not parse are guessed"
