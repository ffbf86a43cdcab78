"""On each rule's page, CPython refuses the example as we do, and accepts the fixed one."""

import re

import pytest

from scope_ls.rules import all_rules
from tests.rules.compiler.comparison import compare, cpython_verdicts
from tests.rules.compiler.support import COMPILER_RULES


def examples_by_version():
    found = {}
    for name in sorted(COMPILER_RULES):
        blocks = re.findall(r"```python\n(.*?)```", all_rules()[name].page, re.DOTALL)
        version = re.match(r"# python: (\S+)", blocks[0])
        found.setdefault(version[1] if version else "3.12", []).extend(blocks)
    return found


@pytest.mark.parametrize(("version", "blocks"), examples_by_version().items())
def test_examples(version, blocks):
    refused = [bool(verdict) for verdict in cpython_verdicts(blocks, version)]
    assert refused == [True, False] * (len(blocks) // 2)
    assert compare(blocks, version)[0] == []
