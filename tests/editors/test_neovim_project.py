"""What reaches across files, in Neovim."""

import json

import pytest

from tests.editors import mock_server, projects
from tests.editors.common import eventually, settles
from tests.editors.neovim import ON_RUNTIME_PATH, with_ty
from tests.editors.projects import FAULTS, OPEN_ALONE, OPEN_WITH_TY, SHARED_NAME, write

OPEN = [f"counter.py:{place}" for place in ("3:18:E", "4:18:E", "6:17:W", "7:14:W")]
# The column counts bytes.
EVERYTHING = ["closed.py:3:22:E", *OPEN, "second.py:2:19:W"]


def configured(**config):
    table = f"vim.json.decode([==[{json.dumps(config)}]==])"
    return f"{ON_RUNTIME_PATH}vim.lsp.config('scope-ls', {table})\n"


def quickfix(nvim):
    return nvim.lua("""
        return vim.tbl_map(function(item)
          local name = vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":.")
          return ("%s:%d:%d:%s"):format(name, item.lnum, item.col, item.type)
        end, vim.fn.getqflist())
    """)


def listed(nvim):
    nvim.command("ScopeProblems")
    return quickfix(nvim)


def settles_listed(nvim, expected):
    settles(lambda: listed(nvim), expected)


@pytest.fixture
def mocked(start, version, workspace, tmp_path):
    def mocked(init=""):
        write(workspace, SHARED_NAME)
        nvim = start(configured(cmd=[mock_server.program(tmp_path)]) + init, version)
        eventually(lambda: "scope-ls" in nvim.servers_for("rename"))
        return nvim

    return mocked


def test_one_command_at_start_lists_the_closed_files(start, version, workspace):
    write(workspace, FAULTS)
    nvim = start(ON_RUNTIME_PATH + "vim.cmd('autocmd VimEnter * ScopeProblems')", version)
    settles(lambda: quickfix(nvim), EVERYTHING)
    assert nvim.lua("return vim.bo.buftype") == "quickfix"
    assert nvim.lua("return vim.fn.bufloaded('closed.py')") == 0

    nvim.command("cfirst")
    assert nvim.lua("return vim.fn.expand('<cword>')") == "absent"
    settles(nvim.diagnostics, [(3, "scope-ls")])
    nvim.command("bwipeout second.py | bwipeout closed.py")
    settles_listed(nvim, EVERYTHING)
    assert nvim.lua("return vim.v.errmsg") == ""


def test_an_unsaved_edit_and_a_deletion_update_closed_files(start, workspace):
    write(workspace, FAULTS)
    nvim = start()
    settles(lambda: nvim.diagnostics("closed.py"), [(3, "scope-ls")])
    nvim.command("edit conf.py | call append(0, 'absent = 0')")
    settles(lambda: nvim.diagnostics("closed.py"), [])
    (workspace / "second.py").unlink()
    settles_listed(nvim, OPEN)


def test_a_stopped_server_leaves_no_diagnostics(start, version, workspace):
    write(workspace, FAULTS)
    nvim = start(version=version)
    settles(lambda: nvim.diagnostics("closed.py"), [(3, "scope-ls")])
    nvim.lua("vim.lsp.enable('scope-ls', false)")
    settles(lambda: nvim.lua("return #vim.diagnostic.get()"), 0)
    eventually(lambda: listed(nvim) == [] and "not running" in nvim.messages())


def test_a_project_within_another_has_each_finding_once(start, workspace):
    inner = {"pyproject.toml": "", "one.py": "print(absent)\n", "two.py": "print(absent)\n"}
    write(workspace, {"pyproject.toml": "", "counter.py": ""})
    write(workspace / "inner", inner)
    nvim = start()
    settles(lambda: nvim.diagnostics("inner/one.py"), [(1, "scope-ls")])
    nvim.command("edit inner/one.py")
    settles(lambda: nvim.lua("return #vim.lsp.get_clients()"), 2)
    nvim.command("ScopeProblems")
    settles(lambda: quickfix(nvim), ["inner/one.py:1:7:E", "inner/two.py:1:7:E"])
    assert nvim.lua("return #vim.diagnostic.get()") == 2


def test_the_list_waits_for_indexing(mocked):
    nvim = mocked()
    nvim.command("ScopeProblems")
    eventually(lambda: "still indexing" in nvim.messages())
    assert quickfix(nvim) == []
    nvim.command("write")
    settles(lambda: quickfix(nvim), ["conf.py:1:1:E"])


def test_the_list_stays_as_it_is_after_an_edit(start, workspace):
    write(workspace, FAULTS)
    nvim = start()
    nvim.command("ScopeProblems")
    settles(lambda: quickfix(nvim), EVERYTHING)
    nvim.command("cclose")
    nvim.type("Goabsent<Esc>")
    settles(nvim.diagnostics, [*OPEN_ALONE, (8, "scope-ls")])
    nvim.lua("vim.wait(500)")
    assert quickfix(nvim) == EVERYTHING
    eventually(lambda: "counter.py:8:1:E" in listed(nvim))


def test_closed_files_can_be_left_out(start, workspace):
    write(workspace, FAULTS)
    nvim = start(configured(settings={"scope-ls": {"diagnostics": "open-files"}}))
    settles(nvim.diagnostics, OPEN_ALONE)
    nvim.command("ScopeProblems")
    settles(lambda: quickfix(nvim), OPEN)


def test_the_settings_of_a_project_reach_the_server(start, workspace):
    write(workspace, projects.NEEDS_SETTINGS)
    nvim = start(configured(settings={"scope-ls": projects.SETTINGS}))
    settles(nvim.diagnostics, [(1, "scope-ls")])


def test_an_import_fault_that_ty_marks_is_shown_once_and_keeps_its_fix(start, version, workspace):
    write(workspace, FAULTS)
    nvim = start(version=version)
    settles(nvim.diagnostics, OPEN_ALONE)
    nvim.lua(with_ty())
    settles(nvim.diagnostics, OPEN_WITH_TY)
    nvim.apply_fix(projects.MISSPELT_IMPORT, "'level'")
    eventually(lambda: "import level as levle\n" in nvim.text())


def test_likewise_in_a_closed_file(start, workspace):
    write(workspace, FAULTS)
    nvim = start(ON_RUNTIME_PATH + with_ty())
    settles(nvim.diagnostics, OPEN_WITH_TY)
    settles(lambda: nvim.diagnostics("closed.py"), [(3, "scope-ls")])
    nvim.lua("vim.lsp.buf.workspace_diagnostics()")
    settles(lambda: nvim.diagnostics("closed.py"), [(3, "ty")])
    assert nvim.diagnostics("second.py") == [(2, "scope-ls")]
    settles_listed(nvim, EVERYTHING)


def test_a_mark_on_a_whole_statement_hides_only_the_name_that_it_means(start, workspace):
    write(workspace, FAULTS | {"counter.py": "from conf import (\n    late,\n    levle,\n)\n"})
    nvim = start()
    settles(nvim.diagnostics, [(2, "scope-ls"), (3, "scope-ls")])
    nvim.lua("""
        vim.diagnostic.set(vim.api.nvim_create_namespace("mypy"), 0, { {
          lnum = 0, col = 0, end_lnum = 3, end_col = 1, source = "mypy", code = "attr-defined",
          message = [[Module "conf" has no attribute "levle"; maybe "level"?]],
        } })
    """)
    settles(nvim.diagnostics, [(1, "mypy"), (2, "scope-ls")])


@pytest.mark.parametrize("command", ["ScopeRename {}", "lua vim.lsp.buf.rename('{}')"])
def test_rename_alone_shows_each_reason_and_edits_closed_files(mocked, command):
    nvim = mocked()
    for place, name, reason in [
        (projects.DECLINED_NAME, "depth", mock_server.DECLINED),
        (projects.ACCEPTED_NAME, "declined", mock_server.DECLINED),
        (projects.ACCEPTED_NAME, "taken", mock_server.REFUSED),
        (projects.ACCEPTED_NAME, "depth", "renamed in 2 files; :wall saves them"),
    ]:
        nvim.lua("messages = {}")
        nvim.go_to(place)
        nvim.command(command.format(name))
        assert eventually(nvim.messages).endswith(reason)
    nvim.command("wall")
    for name, text in SHARED_NAME.items():
        assert (nvim.folder / name).read_text() == text.replace("level", "depth")


def test_rename_edits_the_closed_file_that_defines_the_name(start, workspace):
    write(workspace, SHARED_NAME)
    nvim = start()
    eventually(lambda: "scope-ls" in nvim.servers_for("rename"))
    nvim.go_to(projects.ACCEPTED_NAME)
    nvim.command("ScopeRename depth")
    assert eventually(nvim.messages).endswith("renamed in 2 files; :wall saves them")
    nvim.command("wall")
    for name, text in SHARED_NAME.items():
        assert (nvim.folder / name).read_text() == text.replace("level", "depth")


def test_rename_edits_nothing_if_the_server_cannot_see_a_buffer(mocked):
    nvim = mocked()
    nvim.command("noautocmd call bufload(bufadd('conf.py')) | call appendbufline('conf.py', 0, '')")
    nvim.go_to(projects.ACCEPTED_NAME)
    nvim.command("ScopeRename depth")
    eventually(lambda: "conf.py has changes" in nvim.messages())
    assert nvim.text() == SHARED_NAME["counter.py"]


@pytest.mark.parametrize(
    ("place", "name"), [(projects.DECLINED_NAME, "depth"), (projects.ACCEPTED_NAME, "declined")]
)
def test_a_declined_rename_goes_on_to_the_other_server(mocked, place, name):
    nvim = mocked("vim.g.scope_ls_navigation = 'on'")
    nvim.lua(with_ty())
    settles(lambda: nvim.servers_for("rename"), ["scope-ls", "ty"])
    nvim.go_to(place)
    nvim.command(f"lua vim.lsp.buf.rename('{name}')")
    eventually(lambda: name in nvim.text())
    assert nvim.messages() == ""

    nvim.go_to(projects.DECLINED_NAME)
    nvim.command("ScopeRename other")
    assert eventually(nvim.messages).endswith(f"{mock_server.DECLINED} (try vim.lsp.buf.rename())")
