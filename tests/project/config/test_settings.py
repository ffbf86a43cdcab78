import pytest

from scope_ls.project.config.configuration import Configuration
from scope_ls.project.config.pyproject import lowest_version
from scope_ls.rules import all_rules, default_rules
from scope_ls.semantics.versions import RUNNING
from tests.support.workdir import FIXABLE, MAYBE_UNBOUND, UNDEFINED

NONLOCAL = "nonlocal-without-binding"


@pytest.mark.parametrize(
    ("specifiers", "minor"),
    [
        (">=3.8", 10),
        (">=3.12", 12),
        (">3.11", 11),  # 3.11.1 is greater
        (">= 3.11.4, <4", 11),
        ("<3.14,>=3.12", 12),
        ("~=3.13", 13),
        ("==3.12.*", 12),
        (">=3.9,!=3.10.*,!=3.11.0", 11),
        (">=3.14.0rc1", 14),
        (">=3", 10),
        ("<3.9", 10),
        (">=3.30", 15),
    ],
)
def test_lowest_version(specifiers, minor):
    assert lowest_version(specifiers) == (3, minor)


def test_target_is_the_flag_then_the_setting_then_requires_python_then_the_interpreter(project):
    def target(**overrides):
        return Configuration(overrides).options_for("a.py").target

    assert target() == RUNNING
    requires = '[project]\nrequires-python = ">=3.12"\n'
    project.write({"pyproject.toml": requires})
    assert target() == (3, 12)
    project.write({"pyproject.toml": requires + '[tool.scope-ls]\ntarget-version = "3.13"'})
    assert target() == (3, 13)
    assert target(**{"target-version": "3.10"}) == (3, 10)


def test_each_subproject_has_its_own_settings(project):
    project.configure('builtins = ["missing"]')
    project.configure("", "own")
    project.write({"heir/pyproject.toml": '[project]\nrequires-python = ">=3.14"'})
    project.write(dict.fromkeys(["a.py", "own/deep/a.py", "heir/a.py"], UNDEFINED))
    assert project.paths() == project.paths("a.py", "own", "heir/a.py") == ["own/deep/a.py"]
    assert Configuration().options_for("heir/a.py").target == (3, 14)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ignroe = []", "unknown setting 'ignroe'; did you mean 'ignore'?"),
        ('target_version = "3.12"', "did you mean 'target-version'?"),
        ('select = ["undefind-name"]', "did you mean 'undefined-name'?"),
        ('severity = {undefind-name = "info"}', "did you mean 'undefined-name'?"),
        ('per-file-ignores = {"a.py" = ["undefind-name"]}', "did you mean 'undefined-name'?"),
        ('severity = {undefined-name = "fatal"}', 'choose from "error", "warning", "info"'),
        ("target-version = 3.10", 'choose from "3.10"'),
        ('ignore = "undefined-name"', "ignore: expected a list of strings"),
        ("exclude = [1]", "exclude: expected a list of strings"),
        ("severity = 3", "severity: expected a table"),
        ('builtins = ["a b"]', "'a b' is not a name"),
        ("baseline = true", "baseline: expected a path"),
        ('python = "./python"', "unknown setting 'python'"),
        ("select = [", "not valid TOML"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(project, text, words):
    project.configure(text)
    project.write({"a.py": UNDEFINED})
    status, out, err = project.run("check")
    assert (status, out) == (2, "")
    assert err.startswith("scope-ls: pyproject.toml: ")
    assert words in err
    assert err.count("\n") == 1


def test_bad_settings_of_a_subproject_do_not_stop_the_rest(project):
    project.configure("oops = 1", "sub")
    project.write({"a.py": UNDEFINED, "sub/b.py": UNDEFINED})
    status, out, err = project.run("check", "--format", "concise")
    assert status == 2
    assert out.startswith("a.py:1:7:")
    assert "sub/pyproject.toml: unknown setting" in err


@pytest.mark.parametrize(
    "text", ["tool = 1", "project = []", "[project]\nrequires-python = 3", "[tool.x]\nselect = 1"]
)
def test_the_rest_of_pyproject_is_not_ours_to_judge(project, text):
    project.write({"pyproject.toml": text, "a.py": UNDEFINED})
    assert project.paths() == ["a.py"]


def test_a_template_inside_the_project_need_not_be_toml(project):
    project.write({"pyproject.toml": "", "t/pyproject.toml": "{% if x %}", "t/a.py": UNDEFINED})
    assert project.paths() == ["t/a.py"]


def test_settings_as_windows_saves_them(project):
    text = '[tool.scope-ls]\r\nbuiltins = ["missing"]'
    project.write({"pyproject.toml": text.encode("utf-8-sig"), "a.py": UNDEFINED})
    assert project.findings() == []
    project.write({"pyproject.toml": text.encode("utf-16")})
    assert "not UTF-8" in project.run("check").err


def test_select_and_ignore(project):
    project.write({"a.py": UNDEFINED + FIXABLE})
    assert project.rules("--select", NONLOCAL) == [NONLOCAL]
    assert project.rules("--ignore", f"{NONLOCAL}, undefined-name") == []
    assert project.rules("--ignore", NONLOCAL, "--ignore", "undefined-name") == []
    project.configure('ignore = ["undefined-name"]')
    assert project.rules() == [NONLOCAL]
    assert project.rules("--ignore", NONLOCAL) == []
    assert project.rules("--select", "undefined-name") == ["undefined-name"]


def test_select_adds_to_the_default_rules_or_takes_all(project):
    def rules(*select):
        return Configuration({"select": select}).options_for("a.py").rules

    extra = min(all_rules().keys() - default_rules())
    assert rules("default", extra) == default_rules() | {extra}
    assert rules(extra) == {extra}
    assert rules("ALL") == set(all_rules())


def test_per_file_ignores_count_from_the_settings_file(project, monkeypatch):
    project.configure(
        '[tool.scope-ls.per-file-ignores]\n"tests/*" = ["undefined-name"]\n"conf.py" = ["all"]'
    )
    names = ["tests/deep/a.py", "docs/conf.py", "src/tests/a.py"]
    project.write(dict.fromkeys(names, UNDEFINED))
    monkeypatch.chdir("src")
    assert project.paths("..") == ["tests/a.py"]


def test_severity_and_fail_on(project):
    project.write({"a.py": MAYBE_UNBOUND})
    assert project.run("check").status == 0
    assert project.run("check", "--fail-on", "warning").status == 1
    project.configure('fail-on = "info"')
    assert project.run("check").status == 1
    project.write({"a.py": UNDEFINED})
    project.configure('severity = {undefined-name = "info"}')
    assert project.findings()[0]["severity"] == "info"
    assert project.run("check", "--fail-on", "warning").status == 0


def test_lists_of_names_reach_the_analysis(project):
    project.configure('never-returns = ["app.die"]\ncalls-at-once = ["retry"]')
    options = Configuration({"never-returns": ["halt"]}).options_for("pkg/__init__.pyi")
    assert options.never_returns == {"app.die", "halt"}
    assert options.calls_at_once == {"retry"}
    assert options.is_stub
    assert options.is_package
