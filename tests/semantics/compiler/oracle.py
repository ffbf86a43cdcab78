"""What the running CPython says about programs. Runs on 3.10 too, and imports nothing of ours.

Reads one JSON line [label, text] for each program, and writes one with the facts added.
"""

import dis
import json
import re
import symtable
import sys
import types
import warnings

_ACCESS = re.compile(
    r"(LOAD|STORE|DELETE)_(FAST|DEREF|GLOBAL|NAME|CLASSDEREF|FROM_DICT_OR_(DEREF|GLOBALS))"
)
_FLAGS = {
    "parameter": symtable.Symbol.is_parameter,
    "imported": symtable.Symbol.is_imported,
    "assigned": symtable.Symbol.is_assigned,
    "annotated": symtable.Symbol.is_annotated,
    "declared-nonlocal": symtable.Symbol.is_nonlocal,
    "declared-global": symtable.Symbol.is_declared_global,
    "used": symtable.Symbol.is_referenced,
}


def code_objects(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from code_objects(constant)


def accesses(code):
    """The position, variable, family and kind of each instruction that uses a variable."""
    first_free = len({*code.co_varnames, *code.co_cellvars})
    for instruction in dis.get_instructions(code):
        match = _ACCESS.match(instruction.opname)
        if not match or None in instruction.positions:
            continue
        family, name = match[0], instruction.argval
        if family.endswith("DEREF"):
            kind = "free" if instruction.arg >= first_free else "cell"
        elif family.endswith("FAST"):
            kind = "local"
        elif family.endswith("NAME") and code.co_name != "<module>":
            kind = "local or global" if family == "LOAD_NAME" else "local"
        else:
            kind = "global"
        line, end_line, column, end_column = instruction.positions
        if isinstance(name, tuple):
            # Of two instructions fused into one, the second keeps only its line.
            name, second = name
            yield (line,), second, list(_ACCESS.finditer(instruction.opname))[1][0], kind
        yield (line, column, end_line, end_column), name, family, kind


def tables(table):
    symbols = {
        symbol.get_name(): {
            "flags": [flag for flag, holds in _FLAGS.items() if holds(symbol)],
            "local": symbol.is_local(),
        }
        for symbol in table.get_symbols()
    }
    yield table.get_name(), table.get_lineno(), symbols
    for child in table.get_children():
        yield from tables(child)


def facts(text):
    codes = list(code_objects(compile(text, "<program>", "exec", dont_inherit=True)))
    has_positions = sys.version_info >= (3, 11)
    return {
        "target": sys.version_info[:2],
        "codes": [
            (c.co_name, c.co_varnames, c.co_cellvars, c.co_freevars, c.co_names) for c in codes
        ],
        "accesses": [access for code in codes if has_positions for access in accesses(code)],
        "tables": list(tables(symtable.symtable(text, "<program>", "exec"))),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        label, text = json.loads(line)
        try:
            print(json.dumps([label, text, facts(text)]))
        except (SyntaxError, SystemError, ValueError, RecursionError):
            continue
