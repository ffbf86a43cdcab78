import os
import random
import shutil
import subprocess

import pytest

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.files.discovery import find_files
from tests.support.workdir import UNDEFINED


def found(*paths, force_exclude=False, **overrides):
    configuration = Configuration(overrides)
    files, problems = find_files(paths or ["."], configuration, force_exclude)
    assert problems == []
    return [configuration.relative(file.path) for file in files]


def touch(project, *names):
    project.write(dict.fromkeys(names, ""))


def test_suffixes_and_files_named_outright(project):
    touch(project, "a.py", "b.pyi", "c.ipynb", "d.txt", "script", "e.py/f.py")
    assert found() == ["a.py", "b.pyi", "c.ipynb", "e.py/f.py"]
    assert found("script", "./a.py", "a.py", str(project.path / "a.py")) == ["a.py", "script"]


def test_environments_are_known_by_their_contents(project):
    touch(project, "e1/pyvenv.cfg", "e1/a.py", "e2/conda-meta/x", "e2/a.py", ".tox/a.py")
    touch(project, "venv/__init__.py", "build/a.py")
    assert found() == ["build/a.py", "venv/__init__.py"]
    assert found("e1") == ["e1/a.py"]


def test_links_make_no_loop(project):
    touch(project, "a/b.py")
    os.symlink("..", "a/up")
    os.symlink("self.py", "self.py")
    os.symlink("nowhere", ".#lock.py")
    os.symlink("a/b.py", "link.py")
    assert found() == ["a/b.py", "link.py"]


@pytest.mark.parametrize("pattern", ["gen", "gen/", "src/gen", "./src/gen", "src/gen/*", "**/g?n"])
def test_exclude(project, pattern):
    touch(project, "src/gen/deep/a.py", "src/a.py")
    assert found(exclude=[pattern]) == ["src/a.py"]
    project.configure(f"exclude = [{pattern!r}]")
    assert found() == found("src") == ["src/a.py"]
    assert found("src/gen/deep/a.py") == ["src/gen/deep/a.py"]
    assert found("src/gen/deep/a.py", "src/a.py", force_exclude=True) == ["src/a.py"]


def test_exclude_hides_a_subprojects_bad_settings(project):
    project.configure('exclude = ["vendor"]')
    project.configure("oops = 1", "vendor")
    touch(project, "vendor/a.py")
    assert found() == found("vendor/a.py", force_exclude=True) == []


def test_gitignore_reaches_down_to_a_named_directory_unless_it_ignores_that(project):
    touch(project, "src/a.py", "src/a_pb2.py", "out/a.py")
    project.write({".gitignore": "\ufeff*_pb2.py\r\n/out\r\n"})
    assert found() == found("src") == ["src/a.py"]
    assert found("out") == ["out/a.py"]


NAMES = ["a", "b", "ab", "a.py", "b.py", "a b.py", "[a].py", "#a.py", "!a.py"]
GLOBS = [*NAMES, "*", "**", "*.py", "a*", "?.py", "[ab].py", "[!a]*", r"\[a\].py", r"\#a.py"]


@pytest.mark.parametrize("seed", range(4))
def test_we_ignore_what_git_ignores(project, seed):
    if not shutil.which("git"):
        pytest.skip("needs git")
    chance = random.Random(seed)

    def pattern():
        middle = "/".join(chance.choices(GLOBS, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "/", "!", "!/"]) + middle + chance.choice(["", "", "/", " "])

    directories = ["", "a/", "b/", "a/a/", "a/b/", "b/ab/", "a/b/a/"]
    touch(project, *(directory + name for directory in directories for name in NAMES[3:]))
    subprocess.run(["git", "init", "-q"], check=True)
    listing = ["git", "-c", f"core.excludesFile={os.devnull}", "ls-files", "-oz"]
    for _ in range(50):
        ignores = {
            name: "\n".join(pattern() for _ in range(chance.randint(0, 4)))
            for name in (".gitignore", "a/.gitignore", ".git/info/exclude")
        }
        project.write(ignores)
        names = subprocess.check_output([*listing, "--exclude-standard"], text=True).split("\0")
        assert found() == sorted(name for name in names if name.endswith(".py")), ignores


def test_a_missing_path_does_not_stop_the_others(project):
    project.write({"a.py": UNDEFINED})
    status, out, err = project.run("check", "--format", "concise", "gone.py", "a.py")
    assert status == 2
    assert out.startswith("a.py:1:7:")
    assert "gone.py: cannot be read" in err


def test_a_malformed_pattern_matches_nothing(project):
    project.write({".gitignore": "[\n!\n[z-a].py\nb.py\\\n/\n", "a.py": "", "b.py": ""})
    assert found() == ["a.py", "b.py"]
