"""Findings that an earlier release reported under another rule.

A baseline entry or a comment that names the earlier rule still excuses them.
"""

FORMER_RULES: dict[str, tuple[str, ...]] = {
    "possibly-unbound": ("loop-dependent-binding", "unbound-name"),
    "loop-dependent-binding": ("possibly-unbound",),
    "possibly-undefined": (
        "undefined-name",
        "type-checking-only",
        "class-variable-not-visible",
        "mangled-name",
    ),
}
"""By a finding's rule, those under which it may have been excused.

The table is directed and not transitive. No key is a rule that reports errors, so the excuse for a
warning never hides one.
"""


def excusing_rules(rule: str) -> tuple[str, ...]:
    """The rules whose excuses hold for a finding of this one, itself first."""
    return (rule, *FORMER_RULES.get(rule, ()))
