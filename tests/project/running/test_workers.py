import json
import os
import signal
import subprocess
import sys
import time

import pytest

from scope_ls.project.running.task import Task
from scope_ls.project.running.workers import check_in_workers
from tests.support.workdir import FIXABLE, UNDEFINED

# Comments make a run look large, and cost nothing to check.
BALLAST = "#" * 200_000 + "\n"
NAMES = [f"m{number:02}.py" for number in range(12)]

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and patches a fork")


def patched(before_each_file):
    """The command, with a statement that runs before each `path` is checked."""
    program = f"""
import os, signal, time
from scope_ls.cli.main import main
from scope_ls.project.running.checker import Checker
check = Checker.check
def patched(self, path):
    {before_each_file}
    return check(self, path)
Checker.check = patched
main()
"""
    return [sys.executable, "-c", program]


@pytest.fixture
def large(project):
    project.write(dict.fromkeys(NAMES, UNDEFINED + BALLAST))
    return project


@pytest.mark.parametrize("method", ["", "spawn"])
def test_the_same_bytes_whatever_the_jobs(large, monkeypatch, method):
    monkeypatch.setenv("SCOPE_LS_START_METHOD", method)
    large.configure('per-file-ignores = {"m03.py" = ["all"]}')
    large.write({"json.py": "raise SystemExit('imported')", "é \U0001f40d.py": FIXABLE})
    one, three = (
        large.start("check", "--no-cache", "--target-version", "3.10", "--jobs", jobs)
        for jobs in "13"
    )
    assert one == three
    assert one.err.startswith("Checked 14 files: 12 errors")


def test_spawned_workers_are_given_the_task(project):
    project.write({"a.py": UNDEFINED + FIXABLE})
    task = Task({"builtins": ["missing"]}, str(project.path), None, fix_grade=True)
    ((_, outcome),) = check_in_workers(task, {str(project.path / "a.py"): 1}, 2, None)
    assert [report["rule"] for report in outcome["reports"]] == ["nonlocal-without-binding"]
    assert outcome["is_postponed"]  # A fix waits for the project's answers.


@needs_fork
def test_a_file_that_kills_its_worker_costs_only_itself(large):
    command = patched("path.endswith('m05.py') and os.kill(os.getpid(), signal.SIGKILL)")
    status, out, err = large.start("check", "--format", "json", "--jobs", "2", command=command)
    assert status == 2
    assert [finding["path"] for finding in json.loads(out)] == NAMES[:5] + NAMES[6:]
    assert err == "scope-ls: m05.py: the process that checked it died, twice\n"


@needs_fork
def test_a_worker_killed_once_costs_nothing(large):
    once = "path.endswith('m11.py') and not os.path.exists('died') and not os.mkdir('died')"
    command = patched(f"{once} and os.kill(os.getpid(), signal.SIGKILL)")
    status, out, _ = large.start("check", "--format", "json", "--jobs", "2", command=command)
    assert os.path.exists("died")
    assert (status, [finding["path"] for finding in json.loads(out)]) == (1, NAMES)


@needs_fork
def test_with_no_processes_to_be_had_it_checks_alone(large, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert large.paths("--jobs", "2") == NAMES


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@needs_fork
@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda pid: os.killpg(pid, signal.SIGINT), 130),
        (lambda pid: os.kill(pid, signal.SIGINT), 130),
        (lambda pid: os.kill(pid, signal.SIGTERM), -signal.SIGTERM),
    ],
)
def test_an_interrupted_run_is_quiet_and_leaves_no_workers(large, stop, status):
    os.mkdir("pids")
    command = patched("open(f'pids/{os.getpid()}', 'w').close(); time.sleep(0.5)")
    process = subprocess.Popen(
        [*command, "check", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: len(os.listdir("pids")) == 2)
    stop(process.pid)
    assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == status
    wait_until(lambda: not any(map(is_running, os.listdir("pids"))))
