"""What names suggest. A convention only ever lowers a finding, where there is no fact to go by."""

import ast
import re
from enum import IntEnum

from scope_ls.semantics.dependencies import by_name
from scope_ls.semantics.queries import View
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.builtins import SPECIAL_NAMES
from scope_ls.semantics.scopes.definitions import sole_value
from scope_ls.semantics.scopes.occurrences import Occurrence
from scope_ls.semantics.scopes.referents import qualified_name, resolve
from scope_ls.semantics.scopes.scope import Scope
from scope_ls.semantics.summaries.callees import do_namesakes_return
from scope_ls.semantics.summaries.library import expand
from scope_ls.syntax.tree import ancestors, dotted_name

_EXITS = re.compile(
    r"_*(\w+_(and|or)_)?(fail|fatal|panic|throw|unreachable|assert_never)(_\w+|[A-Z]\w*)?"
    r"|skip(Test|_test)?"
    r"|(\w*_)?(raise|reraise|die|abort|exit)(_\w+|[A-Z]\w*)?"
)
_RELEASE = re.compile(r"(?i)(\w*_)?(version|py(thon)?_?[23]k?\d*)(_\w*)?")
_PLATFORM = re.compile(r"(?i)(\w*_)?(pypy|jython|platform|windows|win32|posix)(_\w*)?")
_PLATFORM_SOURCES = ("sys.version", "sys.platform", "sys.implementation", "os.name", "platform.")
_GUARDS = re.compile(r"(?i)require|skip|need|only|depend")
_TRANSLATORS = ("_", "ngettext", "pgettext")
_PREDICATE = re.compile(r"_*(is|has|can|supports|get|exists|use[sd]?|needs|config)\w*")
_KEEPS = re.compile(
    r"(f?bind|connect|register|subscribe|observe|schedule|spawn|push|callback|delayed|singleShot"
    r"|on|listens_for)(_\w+)?"
)
_STORES = re.compile(r"(add|set|register|attach|connect|bind)(_\w+|[A-Z]\w*)|enqueue|defer|listen")
INSPECTS_FUNCTIONS = re.compile(
    r"(Function|Lambda)Type\b|isfunction\(|(?<![\w.])(?!cls\b)[a-z]\w*\.__(name|code)__"
)
"""Code for which a `functools.partial` may not do where a function does."""
ROUTE_DECORATORS = ("route", "command", "get", "post", "put", "delete")
_KEEPING_KEYWORD = re.compile(r"command|onclick|on_\w+")

NAMES_OF_OTHER_PYTHONS = frozenset(
    expand("""unicode basestring long unichr xrange raw_input reload file buffer cmp execfile reduce
    intern apply StandardError get_ipython __IPYTHON__ display profile dbutils spark snakemake""")
)
"""Python 2's builtins, and those of notebooks and profilers, for which programs probe."""
PYTHON_2_METHODS = ("__long__", "__unicode__", "__nonzero__", "__cmp__")


class Environment(IntEnum):
    """What a test seems to ask about."""

    NEITHER = 0
    RELEASE = 1  # of a library, or of Python by a flag from elsewhere
    PLATFORM = 2  # the system, or the running Python itself


@by_name
def seems_to_exit(view: View, scope: Scope, spelt: str, gets_exception: bool, depth: int) -> bool:
    """For a callee that we cannot see. This file's methods of the same name outweigh the name."""
    receiver, _, last = spelt.rpartition(".")
    referent = resolve(view, scope, spelt)
    if receiver and (referent.is_instance or not referent.name):
        returns = do_namesakes_return(view, last, depth)
        if returns is not None:
            return not returns
    if "log" in receiver.lower():
        return False
    is_parser = last == "error" and "parser" in receiver.lower()
    return (
        is_parser or bool(_EXITS.fullmatch(last)) or (gets_exception and "handle" in last.lower())
    )


def seems_injected(name: str) -> bool:
    """Hosts give plugins names such as `__salt__`. Python's own are known to be there or not."""
    return name[:2] == name[-2:] == "__" and name not in SPECIAL_NAMES


def seems_installed(read: Occurrence) -> bool:
    """Whether another module may have put the name into the builtins, as `gettext.install` does."""
    if read.name not in _TRANSLATORS:
        return seems_injected(read.name)
    return getattr(ancestors(read.scope.unit.node, read.node)[0], "func", None) is read.node


def seems_stable(callee: str) -> bool:
    """Whether a function that we cannot see gives the same answer twice."""
    return bool(_PREDICATE.fullmatch(callee))


def seems_to_guard(decorator: str) -> bool:
    """As `@requires_numpy` does."""
    return bool(_GUARDS.search(decorator))


def seems_to_keep(callee: str, keyword: str | None, is_iterator: bool = False) -> bool:
    """Whether a function that we cannot see keeps its argument. `add_rows` uses an iterator up."""
    is_stored = not is_iterator and _STORES.fullmatch(callee)
    is_named_so = _KEEPS.fullmatch(callee) or (keyword and _KEEPING_KEYWORD.fullmatch(keyword))
    return bool(is_stored or is_named_so)


def environment_of(view: View, scope: Scope, test: ast.AST, aliases: int = 2) -> Environment:
    found = Environment.NEITHER
    for name in filter(None, map(dotted_name, ast.walk(test))):
        first, last = name.partition(".")[0], name.rpartition(".")[2].strip("_")
        owner = scope.owner(first)
        is_fixed = not owner.parent or owner.bound.get(first) == s.IMPORT
        is_read_from_python = qualified_name(view, scope, name).startswith(_PLATFORM_SOURCES)
        if is_read_from_python or (is_fixed and _PLATFORM.fullmatch(last)):
            return Environment.PLATFORM
        if is_fixed and _RELEASE.fullmatch(last):
            found = Environment.RELEASE
        value = sole_value(view, owner, first) if aliases else None
        if isinstance(value, ast.Compare | ast.BoolOp | ast.UnaryOp):
            found = max(found, environment_of(view, owner, value, aliases - 1))
    return found
