"""The places where a module itself is a value, and not just what stands before a dot."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from scope_ls.ide.index import mention_at
from scope_ls.ide.refactor.calls import reads_of
from scope_ls.ide.variables import Variable
from scope_ls.project.index.layout import parent_and_name
from scope_ls.project.navigation.files import SourceFile, word_pattern
from scope_ls.project.navigation.uses import holder_and_key
from scope_ls.project.navigation.values import Resolver, Values
from scope_ls.syntax.tree import last_name

_LIST_NAMES = ("vars", "dir", "getmembers", "getmembers_static")
_NAMESPACE = ("__dict__", "__getattribute__", "__setattr__")
_HARMLESS = ("reload", "testmod", "DocTestSuite", "isinstance", "print")
_PLAIN_IMPORT = re.compile(r"[ \t]*(?:from [\w.]+ )?import (?!.* as )[\w., ]+\r?\n")
_NO_VALUE = re.compile(r"\.(?!__)\w| import\b")


class Handle(NamedTuple):
    file: SourceFile
    line: int
    is_reflected: bool
    """The name may be looked up right there. Otherwise the module is only passed on."""


def handles_on(resolver: Resolver, modules: list[str], name: str) -> Iterator[Handle]:
    words = {parent_and_name(module)[1] for module in modules}

    def is_ours(values: Values) -> bool:
        return any(each.name and each.may_be(module) for each in values for module in modules)

    for file in resolver.reach.files:
        if isinstance(file, SourceFile) and (file.path in modules or _may_hold(file, words)):
            candidates = _candidates(resolver, file, words)
            pending = [node for node in candidates if is_ours(resolver.expression(file, node))]
            pending += [
                node
                for node, text in file.strings()
                if text.rpartition(".")[2] in words
                and text.replace(".", "_").isidentifier()
                and ("." in text or _is_given_keyword(file.call_given(node), name))
                and is_ours(resolver.module(file, text))
                and not resolver.loaded_by(file, file.parents.get(node, node))
            ]
            yield from _handles(file, pending, name)


def _may_hold(file: SourceFile, words: set[str]) -> bool:
    """The gate of the parse: a module's name other than in an import or before an attribute."""
    text = file.text
    for word in words:
        for match in word_pattern(word).finditer(text):
            is_imported = _PLAIN_IMPORT.match(text, text.rfind("\n", 0, match.start()) + 1)
            if not is_imported and not _NO_VALUE.match(text, match.end()):
                return True
    return False


def _candidates(resolver: Resolver, file: SourceFile, words: set[str]) -> Iterator[ast.AST]:
    """The expressions that are spelt like one of the modules, or that load one."""
    names = words.union(
        meaning.name
        for alias, meaning, _ in file.imports.values()
        if alias.name.rpartition(".")[2] in words
    )
    yield from (node for node in file.nodes(ast.Name) if node.id in names)
    yield from (node for node in file.nodes(ast.Attribute) if node.attr in words)
    for node in (*file.nodes(ast.Call), *file.nodes(ast.Subscript)):
        if resolver.loaded_by(file, node):
            yield node


def _handles(file: SourceFile, pending: list[ast.AST], name: str) -> Iterator[Handle]:
    followed: set[Variable] = set()
    for node in pending:
        parent, is_reflected = file.call_given(node) or file.parents.get(node), False
        match parent:
            case ast.Attribute(attr=attribute):
                if attribute not in _NAMESPACE:
                    continue
                is_reflected = True
            case ast.Call(callee) if last_name(callee) in _HARMLESS:
                continue
            case ast.Call() if (pair := holder_and_key(parent)) and pair[0] is node:
                if type(node) is ast.Constant or not _may_hide(file, pair[1], name):
                    continue
                is_reflected = True
            case ast.Call(callee):
                is_reflected = last_name(callee) in _LIST_NAMES or _is_given_keyword(parent, name)
            case ast.Assign([ast.Name() as target]) if type(node) is not ast.Constant:
                mention = mention_at(file.document, *file.span(target)[:2])
                variable = mention and Variable(mention.occurrence.owner, mention.occurrence.name)
                if variable and variable not in followed:
                    followed.add(variable)
                    pending += [read for _, read in reads_of(file.document, variable)]
            case ast.Compare() | ast.Expr():
                continue
        yield Handle(file, file.line(node), is_reflected)


def _is_given_keyword(call: ast.AST | None, name: str) -> bool:
    """As in `patch.multiple(module, name=...)`."""
    return type(call) is ast.Call and any(keyword.arg == name for keyword in call.keywords)


def _may_hide(file: SourceFile, key: ast.expr, name: str) -> bool:
    """Whether the key may be the name, without spelling it. `"visit_" + kind` has its start."""
    match key:
        case ast.Constant(value):
            return value == name and not file.has_word(name)
        case ast.JoinedStr([ast.Constant(str(start)), *_]) | ast.BinOp(
            ast.Constant(str(start)), ast.Add()
        ):
            return name.startswith(start)
    return True
