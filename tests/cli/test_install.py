"""The distributions, and the command as it is once installed, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from scope_ls import __version__
from tests.support import tools
from tests.support.workdir import UNDEFINED

PACKAGED = ["pyproject.toml", "README.md", ".gitignore", "scope_ls", "docs"]


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def distributions(tmp_path_factory):
    """The source distribution, and the wheel that is built from it."""
    directory = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", directory, tools.ROOT)
    name = f"scope_ls-{__version__}"
    return directory / f"{name}.tar.gz", directory / f"{name}-py3-none-any.whl"


@pytest.fixture(scope="module")
def wheel(distributions):
    return distributions[1]


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    directory = tmp_path_factory.mktemp("repository")
    for name in PACKAGED:
        copy = shutil.copytree if (tools.ROOT / name).is_dir() else shutil.copy
        copy(tools.ROOT / name, directory / name)
    git = ["git", "-C", directory, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        call(*git, *command)
    return f"git+{directory.as_uri()}"


def test_the_distributions_are_fit_to_publish(distributions):
    source, wheel = distributions
    call(sys.executable, "-m", "twine", "check", "--strict", source, wheel)
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    modules = (tools.ROOT / "scope_ls").rglob("*.py")
    assert packed == {path.relative_to(tools.ROOT).as_posix() for path in modules} | {
        "scope_ls/py.typed"
    }
    with tarfile.open(source) as archive:
        parts = {part for name in archive.getnames() for part in name.split("/")}
    assert {"pyproject.toml", "tests", "docs"} <= parts
    assert not parts & {"node_modules", "bundled", "__pycache__", ".scope-ls-cache"}


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


@pytest.mark.parametrize("version", ["3.11", "3.15"])
@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_installed(project, request, tmp_path, monkeypatch, origin, version):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python, environment = tools.python(version), tmp_path / "environment"
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    call(python, "-m", "venv", "--without-pip", environment)
    pip = [python, "-m", "pip", "--python", environment]
    call(*pip, "install", "--no-compile", request.getfixturevalue(origin))
    command = [scripts / "scope-ls"]

    project.write({"a.py": UNDEFINED, "b_pb2.py": UNDEFINED, ".gitignore": "*_pb2.py"})
    status, out, _ = project.start("check", "--format", "json", command=command)
    assert (status, [finding["path"] for finding in json.loads(out)]) == (1, ["a.py"])

    document = {"uri": "untitled:a", "languageId": "python", "version": 1, "text": UNDEFINED}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*command, "server", "--stdio"], **pipes) as server:

        def read_until(text):
            seen = b""
            while text not in seen:
                seen += (chunk := server.stdout.read(65536))
                assert chunk, seen

        server.stdin.write(framed(id=1, method="initialize", params={"capabilities": {}}))
        read_until(b"capabilities")
        server.stdin.write(framed(method="initialized", params={}))
        server.stdin.write(framed(method="textDocument/didOpen", params={"textDocument": document}))
        read_until(b"undefined-name")
        server.stdin.write(framed(id=2, method="shutdown") + framed(method="exit"))
        assert server.wait(60) == 0
