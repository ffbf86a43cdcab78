import re
import shutil
import subprocess

import pytest

from tests.editors import common as sample
from tests.editors.common import ALONE, WITH_TY, eventually, settles
from tests.editors.neovim import ON_RUNTIME_PATH, PLUGIN, with_ty
from tests.support.tools import ROOT

OURS = "@lsp.typemod.scopeName"


@pytest.fixture
def nvim(start, version, beside):
    """Shows the sample, with every server's findings in."""
    nvim = start(ON_RUNTIME_PATH + (with_ty() if beside else ""), version)
    settles(nvim.diagnostics, WITH_TY if beside else ALONE)
    return nvim


def snippet(marker):
    """The Lua block of the manual that holds the marker."""
    blocks = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)
    [block] = [block for block in blocks if marker in block]
    return block


def test_kinds_are_coloured_apart(nvim, beside):
    def colour(place, modifier):
        group = f"{OURS}.{modifier}.python"
        eventually(lambda: group in nvim.token_groups(place))
        return nvim.colour_of(group)

    colours = {
        colour(sample.CELL, "cell"),
        colour(sample.FREE, "free"),
        colour(sample.MODULE_VARIABLE, "assigned"),
    }
    assert len(colours - {None, nvim.colour_of("Normal")}) == 3

    groups = nvim.token_groups(sample.FUNCTION)
    assert f"{OURS}.global.python" in groups
    assert not any(nvim.colour_of(group) for group in groups if "scopeName" in group)
    if beside:
        eventually(lambda: "@lsp.type.function.python" in nvim.token_groups(sample.FUNCTION))


def test_hover(nvim):
    nvim.go_to(sample.FREE)
    nvim.type("K")
    assert re.search(r"count.*free|free.*count", eventually(nvim.floating_text))


def test_quick_fix(nvim):
    nvim.apply_fix(sample.ACCIDENTAL_LOCAL, "global total")
    settles(nvim.text, sample.WITH_GLOBAL)
    settles(lambda: [line for line, _ in nvim.diagnostics()], [20])


def test_quick_fix_of_a_finding_that_ty_also_has(nvim):
    nvim.apply_fix(sample.MISSPELT, "'amount'")
    settles(nvim.text, sample.RESPELT)


def test_moving_a_lambda_out(nvim):
    nvim.lua("vim.api.nvim_buf_set_lines(0, 0, -1, true, {'def f(k):', '    return lambda: k'})")
    nvim.apply_fix((2, 13), "to module level")
    eventually(lambda: "    return functools.partial(_f_lambda, k)\n" in nvim.text())


def test_rename_refuses_a_conflict_and_renames_the_variable(nvim):
    nvim.go_to(sample.FREE)
    nvim.command("ScopeRename total")
    eventually(lambda: "'total'" in nvim.messages())
    assert nvim.text() == sample.SAMPLE

    nvim.lua("vim.ui.input = function(_, answer) answer('tally') end")
    nvim.command("ScopeRename")
    settles(nvim.text, sample.RENAMED)


def test_one_server_answers_each_navigation_request(nvim, beside):
    for method in ("definition", "references", "documentHighlight", "documentSymbol", "rename"):
        assert nvim.servers_for(method) == ["ty" if beside else "scope-ls"], method
    nvim.go_to(sample.FREE)
    nvim.lua("vim.lsp.buf.references()")
    settles(
        lambda: [item["lnum"] for item in nvim.lua("return vim.fn.getqflist()")], [7, 10, 11, 12]
    )


def test_inlay_hints_of_both_servers_show(start, version, workspace):
    (workspace / "counter.py").write_text(sample.SAMPLE + "make_counter(1)\n")
    nvim = start(ON_RUNTIME_PATH + with_ty() + "vim.lsp.inlay_hint.enable()", version)

    def shown():
        screen = nvim.screen()
        return ["def bump(): captures count, step" in screen, "step=1" in screen]

    settles(shown, [True, True])
    nvim.type("ggO<Esc>")
    settles(nvim.text, "\n" + (workspace / "counter.py").read_text())
    settles(shown, [True, True])
    nvim.lua("vim.lsp.inlay_hint.enable(false)")
    settles(shown, [False, False])


def test_we_take_over_when_the_other_server_stops(start):
    nvim = start(ON_RUNTIME_PATH + with_ty())
    settles(nvim.diagnostics, WITH_TY)
    nvim.lua("vim.lsp.enable('ty', false)")
    settles(nvim.diagnostics, ALONE)
    assert nvim.servers_for("rename") == ["scope-ls"]


def test_navigation_can_be_forced(start):
    nvim = start(ON_RUNTIME_PATH + with_ty() + "vim.g.scope_ls_navigation = 'on'")
    settles(lambda: nvim.servers_for("rename"), ["scope-ls", "ty"])


def test_a_syntax_error_is_shown_once(start, workspace):
    (workspace / "counter.py").write_text("x = = 1\n")
    nvim = start()
    settles(nvim.diagnostics, [(1, "scope-ls")])
    nvim.lua(with_ty())
    settles(lambda: set(nvim.diagnostics()), {(1, "ty")})


def test_an_unnamed_buffer_gets_colours_and_leaves_no_stray_buffer(start):
    nvim = start()
    settles(nvim.diagnostics, ALONE)
    nvim.command("enew | call setline(1, 'print(absent)') | set filetype=python")
    eventually(lambda: nvim.token_groups((1, 1)))
    assert nvim.lua("return #vim.api.nvim_list_bufs()") == 2


def test_rename_says_when_there_is_no_name(start):
    nvim = start()
    settles(nvim.diagnostics, ALONE)
    nvim.go_to((2, 1))
    nvim.command("ScopeRename other")
    assert "name" in eventually(nvim.messages)
    assert nvim.text() == sample.SAMPLE


def test_scope_tree_follows_the_cursor_and_jumps(start, version):
    nvim = start(version=version)
    settles(nvim.diagnostics, ALONE)

    def current_row():
        return nvim.lua("""
            local window = vim.fn.win_getid(2)
            local line = vim.fn.line(".", window)
            return vim.trim(vim.fn.getbufoneline(vim.fn.winbufnr(window), line))
        """)

    nvim.go_to(sample.FREE)
    nvim.command("ScopeTree")
    settles(current_row, "bump function")
    nvim.type("18G")
    settles(current_row, "record function")

    nvim.type("<C-w>l/count cell<CR><CR>")
    settles(lambda: nvim.lua("return { vim.fn.line('.'), vim.fn.col('.') }"), list(sample.CELL))
    nvim.type("17G^wcwnote<Esc>")
    settles(current_row, "note function")
    nvim.command("ScopeTree")
    assert nvim.lua("return vim.fn.winnr('$')") == 1


def test_colours_follow_the_scheme_and_the_user(start):
    nvim = start(ON_RUNTIME_PATH + "vim.api.nvim_set_hl(0, 'ScopeLsCell', { fg = '#123456' })")
    assert nvim.colour_of(f"{OURS}.cell") == "#123456"
    before = nvim.colour_of(f"{OURS}.free")
    nvim.command("colorscheme habamax")
    assert before != nvim.colour_of(f"{OURS}.free") == nvim.colour_of("Special")
    assert nvim.lua("return vim.api.nvim_get_hl(0, { name = 'ScopeLsGlobalMark' }).italic")


def test_the_settings_of_the_manual_reach_the_server(start):
    nvim = start(ON_RUNTIME_PATH + snippet("vim.lsp.config"))
    settles(nvim.diagnostics, [(18, "scope-ls")])


@pytest.mark.parametrize(
    ("program", "expected"), [("scope-ls", "OK scope-ls 0."), ("absent", "`absent` is not on PATH")]
)
def test_checkhealth(start, version, program, expected):
    command = f"vim.lsp.config('scope-ls', {{ cmd = {{ '{program}', 'server' }} }})"
    nvim = start(ON_RUNTIME_PATH + command, version)
    nvim.command("checkhealth scope-ls")
    eventually(lambda: expected in nvim.text())


def test_help_tags_are_current(start, tmp_path):
    doc = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    start().command(f"helptags {doc}")
    assert (doc / "tags").read_text() == (PLUGIN / "doc/tags").read_text()


def test_the_vim_pack_snippet(start, tmp_path):
    clone = tmp_path / "clone"
    shutil.copytree(PLUGIN, clone / "editors/nvim")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Add the plugin"]):
        subprocess.run(["git", *arguments], cwd=clone, check=True, capture_output=True)
    agree = "vim.fn.confirm = function() return 1 end\n"
    nvim = start(agree + snippet("vim.pack").replace("/path/to/scope-ls", str(clone)))
    settles(nvim.diagnostics, ALONE)


def test_the_lazy_snippet_loads_the_plugin_by_itself(start):
    # Like lazy.nvim, this turns off the loading of plugins and calls `config`.
    nvim = start(f"""
        vim.go.loadplugins = false
        local spec = {snippet("url =")}
        spec.config({{ dir = [[{ROOT}]] }})
    """)
    settles(nvim.diagnostics, ALONE)
