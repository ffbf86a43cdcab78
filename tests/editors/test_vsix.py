import json
import subprocess
import zipfile

import pytest

import scope_ls
from scope_ls.project.config.settings import SETTING_NAMES
from tests.support import tools


@pytest.fixture(scope="module")
def extension(vsix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vsix")
    with zipfile.ZipFile(vsix) as archive:
        archive.extractall(folder)
    return folder / "extension"


def test_it_has_the_version_of_the_package(extension):
    assert json.loads((extension / "package.json").read_text())["version"] == scope_ls.__version__


def test_it_offers_each_setting_of_a_project(extension):
    manifest = json.loads((extension / "package.json").read_text())
    offered = manifest["contributes"]["configuration"]["properties"]
    assert [name for name in SETTING_NAMES if f"scope-ls.{name}" not in offered] == ["fail-on"]


def test_it_holds_nothing_that_is_particular_to_the_building_machine(extension, vsix):
    files = [path for path in extension.rglob("*") if path.is_file()]
    assert not {path.suffix for path in files} & {".so", ".pyd", ".pyc", ".node"}
    assert [path for path in files if bytes(vsix.parents[2]) in path.read_bytes()] == []


@pytest.mark.parametrize("version", tools.VERSIONS[1:])
def test_the_bundled_server_needs_only_python(extension, version):
    messages = [
        {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    result = subprocess.run(
        [tools.python(version), "-I", "-S", "-B", extension / "bundled", "server"],
        input="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert "semanticTokensProvider" in result.stdout
