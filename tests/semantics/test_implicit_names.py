"""The names that modules and classes start out with, against each real interpreter."""

import json
import subprocess
from itertools import product

import pytest

from scope_ls.engine.analysis import Analysis
from scope_ls.semantics.options import Options
from scope_ls.semantics.versions import VERSIONS
from tests.support.tools import python

NAMES = ["__annotations__", "__annotate__", "__cached__", "__spec__"]
FUTURE = ["", "from __future__ import annotations\n"]
SHAPES = ["x: int\n{}\n", "class C:\n    x: int\n    {}\n"]
PROGRAMS = [first + shape.format(name) for first, shape, name in product(FUTURE, SHAPES, NAMES)]
IMPORT_EACH = """
import json, sys
def fails(index):
    try:
        __import__(f"m{index}")
    except NameError:
        return True
    return False
print(json.dumps([fails(index) for index in range(int(sys.argv[1]))]))
"""


@pytest.mark.parametrize("version", VERSIONS)
def test_a_name_is_undefined_just_where_python_lacks_it(version, tmp_path):
    for index, program in enumerate(PROGRAMS):
        (tmp_path / f"m{index}.py").write_text(program)
    command = [python(version), "-c", IMPORT_EACH, str(len(PROGRAMS))]
    fails = json.loads(subprocess.check_output(command, cwd=tmp_path))
    options = Options(target=VERSIONS[version])
    assert [bool(Analysis.of(program, options).findings()) for program in PROGRAMS] == fails
