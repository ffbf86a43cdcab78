"""`scope-ls rule`: the list of rules, or one rule's page."""

import sys
from argparse import Namespace

from scope_ls.cli.terminal import Palette
from scope_ls.project.config.settings import known_rule
from scope_ls.rules import all_rules
from scope_ls.rules.base import Rule


def run(arguments: Namespace) -> int:
    rules, paint = all_rules(), Palette(sys.stdout).paint
    if arguments.name is not None:
        rule = rules[known_rule(arguments.name)]
        print(f"{paint('strong', f'# {rule.name}')}\n\n{facts(rule)}\n\n{rule.page}")
        return 0
    width = max(map(len, rules), default=0)
    for name, rule in rules.items():
        severity = paint(rule.severity, f"{rule.severity:<7}")
        note = "" if rule.default else paint("faint", " (off by default)")
        print(f"{name:<{width}}  {severity}  {rule.summary}{note}")
    return 0


def facts(rule: Rule) -> str:
    raises = f" Raises `{rule.raises}`." if rule.raises else ""
    return f"Severity: {rule.severity}.{raises}{'' if rule.default else ' Off by default.'}"
