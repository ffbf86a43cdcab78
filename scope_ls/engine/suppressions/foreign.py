"""What other tools call the faults that our rules find."""

_UNDEFINED = (
    "undefined-name class-variable-not-visible mangled-name type-checking-only "
    "deleted-before-call unbound-name"
)
_POSSIBLY_UNBOUND = "possibly-unbound loop-dependent-binding"
_UNBOUND = f"unbound-name deleted-before-call {_POSSIBLY_UNBOUND}"

_TABLE = {
    # pyflakes has one code for every name that it cannot find at that point, bound later or not.
    "F821": f"{_UNDEFINED} {_POSSIBLY_UNBOUND}",
}

RULES_BY_FOREIGN_NAME = {
    name.lower(): frozenset(rules.split())
    for names, rules in _TABLE.items()
    for name in names.split()
}
"""The keys are in lower case."""
