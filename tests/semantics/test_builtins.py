"""The table of names that exist without a binding, against the real interpreters."""

import json
import subprocess

import pytest

from scope_ls.semantics.scopes import builtins
from tests.support.tools import VERSIONS, as_tuple, python

each_version = pytest.mark.parametrize("version", VERSIONS)


def names_printed(version, program):
    output = subprocess.check_output([python(version), "-I", "-c", f"import json\n{program}"])
    return set(json.loads(output))


@each_version
def test_builtins(version):
    real = names_printed(version, "import builtins; print(json.dumps(dir(builtins)))")
    assert builtins.builtin_names(as_tuple(version)) == real | {"WindowsError"}


@each_version
def test_names_at_the_start_of_a_class_body(version):
    generic = as_tuple(version) >= (3, 12)
    for header in {"C", "C[T]" if generic else "C"}:
        real = names_printed(version, f"class {header}: print(json.dumps(dir()))")
        assert builtins.class_body_names(as_tuple(version), header != "C") == real


@each_version
def test_names_at_the_start_of_a_module(version, tmp_path):
    (tmp_path / "package").mkdir()
    (tmp_path / "package" / "__init__.py").write_text("names = dir()")
    program = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import package"
    real = names_printed(version, f"{program}; print(json.dumps(package.names))")
    assert builtins.PACKAGE_NAMES <= real <= builtins.MODULE_NAMES | builtins.PACKAGE_NAMES
