"""Compare our answers with the lines of oracle.py, and write the differences and counts as JSON."""

import ast
import json
import sys
import unicodedata
from collections import Counter, defaultdict

from scope_ls.ide.symbol_table import symbol_table
from scope_ls.semantics.compiler.kinds import instruction_of, kind_of
from scope_ls.semantics.options import Options
from scope_ls.semantics.scopes import scope as s
from scope_ls.semantics.scopes.module import Module
from scope_ls.semantics.scopes.occurrences import occurrences
from scope_ls.syntax.parsing import parse_module
from scope_ls.syntax.source import Source

WITHOUT_INSTRUCTION = s.PARAMETER | s.GLOBAL | s.NONLOCAL


def written(scope):
    """The occurrences outside string annotations."""
    if scope.type != s.QUOTED:
        yield from occurrences(scope)
        for child in scope.children:
            yield from written(child)


def position(node):
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def kind_differences(module, accesses, counts):
    imports = [n for n in ast.walk(module.tree) if isinstance(n, ast.Import | ast.ImportFrom)]
    statements = {alias: statement for statement in imports for alias in statement.names}
    real = defaultdict(set)
    for place, name, family, kind in accesses:
        real[tuple(place), name].add((family, kind))
    for occurrence in written(module.scope):
        if occurrence.role & WITHOUT_INSTRUCTION:
            continue
        family, kind = instruction_of(module, occurrence), kind_of(module, occurrence)
        kind = kind.replace("builtin", "global")
        node = occurrence.node
        found = real.get((position(statements.get(node, node)), occurrence.name))
        if type(node) is not ast.Name and found:
            found = {access for access in found if access[0].startswith("STORE")}
        if not found:
            fused = (family, kind) in real[(node.lineno,), occurrence.name]
            counts["kinds" if fused else "unreachable"] += family is not None
        elif any(family == each and kind in kinds for each, kinds in found):
            counts["kinds"] += 1
        else:
            yield f"{occurrence.name} at {occurrence.span[:2]}: {family} {kind}, not {found}"


def code_differences(table, codes, counts):
    ours = {comparable(scope.name, *scope.code) for scope in table.scopes if scope.code}
    for name, *lists in codes:
        real = comparable(name, *lists)
        if real in ours:
            counts["code objects"] += 1
        else:
            alike = [code for code in ours if code[0] == name]
            nearest = max(alike, key=lambda code: likeness(code, real), default=None)
            yield f"code object\n  real {real}\n  ours {nearest}"


def comparable(name, varnames, cellvars, freevars, names):
    # In 3.12 and 3.13, a class saves the free names of a comprehension in the order of a set.
    if ".0" in varnames and "__qualname__" in names:
        varnames, cellvars = sorted(varnames), sorted(cellvars)
    return name, tuple(varnames), tuple(cellvars), tuple(freevars), tuple(names)


def likeness(code, other):
    return -sum(len(set(a) ^ set(b)) for a, b in zip(code, other, strict=True))


def flag_differences(table, tables, counts):
    real = defaultdict(list)
    for name, line, symbols in tables:
        real[name.strip("<>") if line else "module", line or 1].append(symbols)
    for scope in table.scopes:
        candidates = real[scope.name.strip("<>"), scope.line]
        # `symtable` has no table for these, or one that differs in name between versions.
        if scope.code is None or scope.type in s.SEES_CLASS:
            continue
        wrong = [list(wrong_symbols(scope, symbols)) for symbols in candidates]
        if [] in wrong:
            counts["symbols"] += len(scope.symbols)
        else:
            yield f"flags in {scope.name}, line {scope.line}: {wrong}"


def wrong_symbols(scope, symbols):
    for name, kind, flags in scope.symbols:
        if name not in symbols:
            yield name, "is not in symtable"
            continue
        real = symbols[name]
        # `super()` uses `__class__`, and a module has every inner `global` or walrus as declared.
        ignored = {"used"} if name.startswith("__class") else set()
        if scope.type == s.MODULE and "declared-global" in real["flags"]:
            ignored |= {"declared-global", "assigned"}
        if flags and set(flags) - ignored != set(real["flags"]) - ignored:
            yield name, flags, real
        if flags and scope.type == s.CLASS and (kind == "local") != real["local"]:
            yield name, kind, real


def position_differences(module, table, counts):
    nodes = {occurrence.node for occurrence in written(module.scope)}
    for node in ast.walk(module.tree):
        if type(node) is ast.AnnAssign and not node.simple and not node.value:
            nodes.add(node.target)  # the compiler sees no name in `(x): int`
        if type(node) in (ast.Name, ast.arg) and node not in nodes:
            yield f"no occurrence for {ast.dump(node)} at {position(node)}"
    for occurrence in written(module.scope):
        spelling = unicodedata.normalize("NFKC", module.source.slice(occurrence.span))
        if occurrence.scope.mangle(spelling) != occurrence.name:
            yield f"{occurrence.name} is not at {occurrence.span}, but {spelling!r} is"
    spans = Counter(entry.span for entry in table.occurrences)
    yield from (f"{count} occurrences at {span}" for span, count in spans.items() if count > 1)
    counts["positions"] += len(spans)


def differences(text, facts, counts):
    source, target = Source(text), tuple(facts["target"])
    module = Module(source, parse_module(source), Options(target=target))
    table = symbol_table(module)
    if facts["accesses"]:
        yield from kind_differences(module, facts["accesses"], counts)
    yield from code_differences(table, facts["codes"], counts)
    yield from flag_differences(table, facts["tables"], counts)
    yield from position_differences(module, table, counts)


def main():
    counts, different = Counter(), {}
    for line in sys.stdin:
        label, text, facts = json.loads(line)
        counts["programs"] += 1
        if found := list(differences(text, facts, counts)):
            different[label] = found
    json.dump({"counts": counts, "differences": different}, sys.stdout)


if __name__ == "__main__":
    main()
