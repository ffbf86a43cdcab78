import os

import pytest

from tests.support.workdir import Workdir


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI every tool is at hand, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    """An empty working directory, in which to write files and run the command."""
    path = tmp_path / "project"
    path.mkdir()
    monkeypatch.chdir(path)
    for variable in ("SCOPE_LS_CACHE_DIR", "SCOPE_LS_START_METHOD", "NO_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    return Workdir(path, capsys)
