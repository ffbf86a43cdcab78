"""Our environment, the peers' and the corpora. Only our own package is installed each time."""

import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEFAULT_FOLDER = Path.home() / ".cache" / "scope-ls-benchmarks"

_HOSTS = ["flake8", "python-lsp-server"]
_PEERS = ["ruff", "ty", "pyflakes", "pygls"]
_PEERS_WITH_FEW_WHEELS = ["zuban", "pyrefly"]
_PEERS_ON_DEMAND = ["basedpyright"]


def install(folder, python):
    ours, peers = folder / "ours", folder / "peers"
    if python or not (folder / "complete").exists():
        python = python or _find_python(folder)
        for environment in (ours, peers):
            subprocess.run([python, "-m", "venv", "--clear", environment], check=True)
        _pip(peers, *_PEERS, *_HOSTS)
        for peer in _PEERS_WITH_FEW_WHEELS:
            _pip(peers, "--only-binary=:all:", peer, check=False)
        _pip(ours, "hatchling", *_HOSTS, ROOT)
        (folder / "complete").touch()
    _pip(ours, "--force-reinstall", "--no-deps", "--no-build-isolation", ROOT)


def install_peers(folder: Path, names: list[str], python: str | None) -> None:
    """Only those of them that are missing, and nothing of ours."""
    peers = folder / "peers"
    if not (peers / "bin/python").exists():
        subprocess.run([python or _find_python(folder), "-m", "venv", peers], check=True)
    if missing := [name for name in names if not (peers / "bin" / name).exists()]:
        _pip(peers, *missing)


def corpus(folder, project):
    """A directory that holds the project's package."""
    directory = folder / "corpora" / project
    if not directory.exists():
        _pip(folder / "peers", "--no-deps", "--no-compile", "--target", directory, project)
    return directory


def describe(folder: Path) -> str:
    def output(*arguments):
        return subprocess.check_output([folder / "peers/bin/python", *arguments], text=True)

    versions = [
        f"{package['name']} {package['version']}"
        for package in json.loads(output("-m", "pip", "list", "--format=json"))
        if package["name"] in _PEERS + _PEERS_WITH_FEW_WHEELS + _PEERS_ON_DEMAND + _HOSTS
    ]
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{machine}; {output('--version').strip()}; {', '.join(versions)}."


def _pip(environment: Path, *arguments: str | Path, check: bool = True) -> None:
    print("pip install", *arguments, file=sys.stderr)
    command = [environment / "bin/python", "-m", "pip", "install", "-qq", "--compile"]
    subprocess.run([*command, *arguments], check=check, stdout=sys.stderr)


def _find_python(folder: Path) -> str | Path:
    return shutil.which("python3.15") or _from_conda_forge(folder / "python")


def _from_conda_forge(prefix: Path) -> Path:
    if not shutil.which("micromamba"):
        raise SystemExit("no python3.15 or micromamba on PATH: name an interpreter with --python")
    command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "python=3.15"]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return prefix / "bin/python"
