"""The rules. Each is one file in one of the groups, and is found by being there."""

import os
from functools import cache
from importlib import import_module

from scope_ls.rules.base import Check, Rule

_GROUPS = ("compiler", "runtime", "advice")


@cache
def all_rules() -> dict[str, Rule]:
    """By name, in alphabetical order."""
    rules: list[Rule] = [
        import_module(f"{__name__}.{group}.{file.removesuffix('.py')}").RULE
        for group in _GROUPS
        for file in os.listdir(os.path.join(__path__[0], group))
        if file.endswith(".py") and not file.startswith(("_", "."))
    ]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}


@cache
def default_rules() -> frozenset[str]:
    return frozenset(name for name, rule in all_rules().items() if rule.default)


@cache
def checks_by_lead(names: frozenset[str] | None) -> dict[type, list[Check]]:
    """The checks of the named rules, by the type of lead that they follow."""
    table: dict[type, list[Check]] = {}
    for name in sorted(default_rules() if names is None else names):
        for lead_type, check in all_rules()[name].checks:
            table.setdefault(lead_type, []).append(check)
    return table
