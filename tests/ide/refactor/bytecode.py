"""What a program's names mean, according to the compiler alone."""

import dis
import re
import warnings
from types import CodeType

_OF_VARIABLES = re.compile(r"(LOAD|STORE|DELETE)_\w*?(FAST|DEREF|GLOBAL|NAME)")


def meaning(text, spellings):
    """Each use of a variable, constant or attribute, in order.

    A variable that is spelt as one of `spellings` is given by a number, so that two programs are
    equal just if they differ in no more than what those variables are called.
    """
    with warnings.catch_warnings(action="ignore"):
        code = compile(text, "<text>", "exec", dont_inherit=True)
    either = re.compile(rf"\b(?:{'|'.join(map(re.escape, spellings))})\b")
    numbers, uses = {}, []

    def blurred(value):
        if isinstance(value, tuple):
            return tuple(map(blurred, value))
        return either.sub("?", value) if isinstance(value, str) else value

    def visit(code, cells):
        own = {name: (id(code), name) for name in code.co_varnames + code.co_cellvars}
        cells = cells | own
        instructions = list(dis.get_instructions(code))
        stored = {each.argval for each in instructions if each.opname == "STORE_NAME"}
        is_class = code.co_name != "<module>"
        for each in instructions:
            if each.opname == "STORE_NAME" and each.argval == "__static_attributes__":
                uses.pop()  # the compiler's list of what is stored on anything spelt `self`
            elif each.opname.endswith("_NAME") and is_class and each.argval in stored:
                uses.append((each.opname, "attribute or global", blurred(each.argval)))
            elif access := _OF_VARIABLES.match(each.opname):
                names = each.argval if isinstance(each.argval, tuple) else (each.argval,)
                for name in names:
                    if access[2] == "FAST" and name in code.co_cellvars + code.co_freevars:
                        continue  # a closure is built, in the order of the alphabet
                    variable = ("module", name) if access[2] in ("GLOBAL", "NAME") else cells[name]
                    number = numbers.setdefault(variable, len(numbers))
                    uses.append((number, variable[0] == "module", blurred(name)))
            elif isinstance(each.argval, CodeType):
                visit(each.argval, cells)
            elif each.opname == "KW_NAMES":
                uses.append(blurred(code.co_consts[each.arg]))
            elif each.opcode in dis.hasconst:
                uses.append(blurred(each.argval))
            elif each.opcode in dis.hasname:
                uses.append(each.argval)

    visit(code, {})
    return uses
