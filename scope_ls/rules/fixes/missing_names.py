"""Fixes for a name that nothing binds, other than another spelling."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from scope_ls.rules.findings import SILENCING, Fix, likely_if
from scope_ls.rules.fixes.statements import insert_first
from scope_ls.rules.fixes.top_level import add_import
from scope_ls.semantics.modules.project import builtins_setting, providers
from scope_ls.semantics.options import Options
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.stubs import standard_module, standard_stub
from scope_ls.semantics.summaries.library import expand
from scope_ls.semantics.summaries.values import CALL, CLASS_TEST, operation_on
from scope_ls.semantics.versions import Version
from scope_ls.syntax.edits import Edit

# The modules that people take names from. Other packages seldom have namesakes of the first ones'.
_DISTINCTIVE = expand("pathlib collections functools itertools datetime abc enum contextlib typing")
_SOURCES = _DISTINCTIVE + expand(
    """dataclasses collections.abc copy io time math os os.path decimal fractions operator random
    glob pprint textwrap string tempfile shutil subprocess threading queue uuid argparse types heapq
    bisect statistics warnings urllib.parse concurrent.futures unittest.mock"""
)
_MOST_STANDARD = 3
_DISTINCTIVE_LENGTH = 7


def missing_imports(view: View, read: Occurrence) -> list[Fix]:
    """An import is likely meant only if there is no other to choose."""
    name, operation, options = read.name, operation_on(read), view.module.options
    attribute = operation if operation and operation not in (CALL, CLASS_TEST) else ""
    if read.scope.declared.get(name) or name != read.node.id:
        return []
    if module := _standard_import(name, attribute, options.target):
        return [_import_fix(view, read, f"import {module}", True)]
    # A plain word such as `result` is a variable, whatever other modules have of that name.
    if not (operation or name[0].isupper()):
        return []
    own = providers(options.project, name, attribute) or ()
    sources = [e for e in _SOURCES if _has(e, name, attribute, options.target)][:_MOST_STANDARD]
    is_plain = name[0].isupper() or len(name) >= _DISTINCTIVE_LENGTH
    is_only = len(own) == 1 and not sources
    fixes = [
        _import_fix(view, read, statement, is_only and (is_plain or is_module), is_cyclic)
        for statement, is_module, is_cyclic in own
        if read.scope.unit.scope.parent or not is_cyclic
    ]
    for source in sources:
        is_first = source == sources[0] and not own and source in _DISTINCTIVE
        is_likely = is_first and is_plain and not (source == "typing" and operation == CALL)
        fixes.append(_import_fix(view, read, f"from {source} import {name}", is_likely))
    return fixes


def _standard_import(name: str, attribute: str, target: Version) -> str | None:
    """The module that `name.attribute` needs."""
    if name not in sys.stdlib_module_names or not attribute:
        return None
    if attribute in standard_module(name, target).names:
        return name
    return f"{name}.{attribute}" if standard_stub(f"{name}.{attribute}", target) else None


def _has(module: str, name: str, attribute: str, target: Version) -> bool:
    words = _words_of(module, target)
    if not (words is None or name in words) or name not in standard_module(module, target).names:
        return False
    known = standard_module(module, target).members
    return not attribute or attribute in known | standard_module(f"{module}.{name}", target).names


@cache
def _words_of(module: str, target: Version) -> frozenset[str] | None:
    """To parse every stub would take far longer. None for one that is little but a star import."""
    path = standard_stub(module, target)
    text = Path(path).read_text(encoding="utf-8") if path else ""
    return None if "import *" in text else frozenset(re.findall(r"\w+", text))


def _import_fix(
    view: View, read: Occurrence, statement: str, is_likely: bool, is_cyclic: bool = False
) -> Fix:
    title, function = f"Add '{statement}'", read.scope.unit.scope
    edits: tuple[Edit, ...]
    if is_cyclic:
        title += f" to {function.name}(), since that module imports this one"
        edits = insert_first(function, statement)
    else:
        edits = (add_import(view, statement, read.span.line),)
    return Fix(title, edits, likely_if(is_likely), (read.name,))


def add_to_builtins(options: Options, name: str) -> Iterator[Fix]:
    if place := builtins_setting(options.project):
        edit = Edit(place.span, place.template.format(name))
        title = f"Add '{name}' to the 'builtins' setting in pyproject.toml"
        yield Fix(title, (edit,), SILENCING, file=place.file)
