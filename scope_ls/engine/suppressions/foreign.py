"""What flake8, ruff, pylint and the type checkers call the faults that our rules find.

A rule also answers to the names of its `FORMER_RULES`, which is where `possibly-undefined` gets
F405 and F821. F403 is none of ours: it excuses the star import, and not the names that are used.
"""

# pyflakes calls a name undefined whenever it cannot find it at that point, for whatever reason.
_UNDEFINED = "F821 E0602 undefined-variable reportUndefinedVariable name-defined unknown-name"
_UNRESOLVED = f"{_UNDEFINED} unresolved-reference"
_UNBOUND = "F823 E0601 used-before-assignment reportUnboundVariable used-before-def unbound-name"
_POSSIBLY_UNBOUND = (
    f"{_UNDEFINED} {_UNBOUND} E0606 possibly-used-before-assignment reportPossiblyUnbound "
    "reportPossiblyUnboundVariable possibly-undefined possibly-unresolved-reference"
)
_NO_MEMBER = (
    "E0611 no-name-in-module E1101 no-member reportAttributeAccessIssue attr-defined "
    "unresolved-import unresolved-attribute missing-attribute missing-module-attribute"
)

FOREIGN_NAMES = {
    "undefined-name": f"{_UNRESOLVED} F405 W0601 global-variable-undefined",
    "undefined-export": "F822 E0603 undefined-all-variable reportUnsupportedDunderAll",
    "unbound-name": f"{_UNRESOLVED} {_UNBOUND}",
    "possibly-unbound": _POSSIBLY_UNBOUND,
    "loop-dependent-binding": f"{_POSSIBLY_UNBOUND} W0631 undefined-loop-variable",
    "class-variable-not-visible": _UNRESOLVED,
    "mangled-name": _UNRESOLVED,
    "type-checking-only": f"{_UNRESOLVED} {_UNBOUND} TC004 TCH004",
    "deleted-before-call": f"{_UNRESOLVED} {_UNBOUND}",
    "late-binding": "B023 W0640 cell-var-from-loop",
    "circular-import": "R0401 cyclic-import reportImportCycles",
    "missing-module-name": _NO_MEMBER,
    "submodule-not-imported": f"{_NO_MEMBER} possibly-missing-submodule implicit-import",
    "shadowed-module": f"{_NO_MEMBER} A005",
    "forgotten-global": "F841 W0612 unused-variable W0621 redefined-outer-name",
    "jump-in-finally": "B012 SIM107 W0134 return-in-finally W0150 lost-exception PLE0116 E0116 "
    "W0136 continue-in-finally W0137 break-in-finally",
    "unused-variable": "F841 RUF059 W0612 unused-variable reportUnusedVariable",
    "shadowed-builtin": "A001 A002 A003 A004 A006 W0622 redefined-builtin",
    "needless-declaration": "F824 PLW0602 W0602 global-variable-not-assigned PLW0604 W0604 "
    "global-at-module-level",
    "conflicting-declaration": "PLE0115 E0115 nonlocal-and-global",
    "duplicate-parameter": "F831 E0108 duplicate-argument-name",
    "invalid-future-import": "F404 F407 W0410 misplaced-future",
    "jump-outside-loop": "F701 F702 E0103 not-in-loop",
    "late-declaration": "PLE0118 E0118 used-prior-global-declaration",
    "misplaced-async": "F704 PLE1142 E1142 await-outside-async top-level-await await-not-async",
    "misplaced-bare-except": "F707 E0701 bad-except-order",
    "misplaced-return": "F706 E0104 return-outside-function",
    "misplaced-star": "F621 F622 E0112 too-many-star-expressions E0113 "
    "invalid-star-assignment-target E0114 star-needs-assignment-target",
    "misplaced-star-import": "F406",
    "misplaced-yield": "F704 E0105 yield-outside-function PLE1700 E1700 "
    "yield-inside-async-function",
    "nonlocal-at-module-level": "PLE0117 E0117 nonlocal-without-binding",
    "nonlocal-without-binding": "PLE0117 E0117 nonlocal-without-binding",
    "repeated-keyword": "PLE1132 E1132 repeated-keyword",
    "syntax-error": "E999 E0001 syntax-error",
    "syntax-too-new": "E999 E0001 syntax-error",
}


def rules_named(names: list[str]) -> frozenset[str]:
    """Our rules for the faults that these names stand for, in any case of letters."""
    wanted = {name.lower() for name in names}
    return frozenset(rule for rule, theirs in _LOWER_CASE.items() if not wanted.isdisjoint(theirs))


_LOWER_CASE = {rule: frozenset(names.lower().split()) for rule, names in FOREIGN_NAMES.items()}
