"""The rules. Each is one file in one of the groups, and is found by being there."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scope_ls.rules.base import Check, Rule

_GROUPS = ("compiler", "runtime", "imports", "advice")


@cache
def _modules() -> dict[str, str]:
    """By rule name. Nothing is imported, so that a cached run can check its settings."""
    return {
        file[:-3].replace("_", "-"): f"{__name__}.{group}.{file[:-3]}"
        for group in _GROUPS
        for file in os.listdir(os.path.join(__path__[0], group))
        if file.endswith(".py") and not file.startswith(("_", "."))
    }


@cache
def rule_names() -> list[str]:
    return sorted(_modules())


@cache
def all_rules() -> dict[str, Rule]:
    """By name, in alphabetical order."""
    return {name: import_module(_modules()[name]).RULE for name in rule_names()}


@cache
def default_rules() -> frozenset[str]:
    return frozenset(name for name, rule in all_rules().items() if rule.default)


@cache
def checks_by_trigger(names: frozenset[str] | None) -> dict[type, list[tuple[int, str, Check]]]:
    """The checks of the default rules and the named ones, each with its rank, lowest first."""
    table: dict[type, list[tuple[int, str, Check]]] = {}
    for name in sorted(default_rules().union(names or ())):
        for trigger_type, rank, check in all_rules()[name].checks:
            table.setdefault(trigger_type, []).append((rank, name, check))
    return {key: sorted(checks, key=lambda each: each[0]) for key, checks in table.items()}
