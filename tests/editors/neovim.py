"""Drives a real, headless Neovim through its own remote commands."""

import json
import os
import subprocess
from pathlib import Path

from tests.editors.common import PATIENCE, eventually, installed
from tests.support.tools import ROOT, conda_program

PLUGIN = ROOT / "editors" / "nvim"
# Relative, because a socket's path may be no longer than about 100 bytes.
SOCKET = "./nvim.socket"

ON_RUNTIME_PATH = f"vim.opt.runtimepath:append([[{PLUGIN}]])\n"
PRELUDE = """
vim.cmd("autocmd VimEnter * call writefile([], 'started')")
_G.messages = {}
vim.notify = function(message) table.insert(messages, message) end
"""


def with_ty():
    return f"""
    vim.lsp.config("ty", {{
      cmd = {{ [[{installed("ty")}]], "server" }},
      filetypes = {{ "python" }},
      root_dir = vim.fn.getcwd(),
      settings = {{ ty = {{ diagnosticMode = "workspace" }} }},
    }})
    vim.lsp.enable("ty")
    """


class Neovim:
    def __init__(self, version, folder, init, file):
        self.program = conda_program(f"nvim{version}", "nvim", f"nvim={version}")
        self.folder = folder
        home = folder / "home"
        (folder / "init.lua").write_text(PRELUDE + init)
        self.environment = os.environ | {
            "PATH": os.pathsep.join([str(Path(installed("scope-ls")).parent), os.environ["PATH"]]),
            **{
                f"XDG_{kind}_HOME": str(home / kind)
                for kind in ("CONFIG", "DATA", "STATE", "CACHE")
            },
        }
        self.process = subprocess.Popen(
            [self.program, "--headless", "-n", "-u", "init.lua", "--listen", SOCKET, file],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
        )

    def wait_until_started(self):
        eventually((self.folder / "started").exists)

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def remote(self, option, text):
        command = [self.program, "--clean", "--headless", "--server", SOCKET, option, text]
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def lua(self, code):
        """Runs a chunk and gives back what it returns."""
        chunk = f"vim.json.encode({{ (function() {code} end)() }})".replace("'", "''")
        values = json.loads(self.remote("--remote-expr", f"luaeval('{chunk}')"))
        return values[0] if values else None

    def command(self, command):
        self.lua(f"vim.cmd([[{command}]])")

    def type(self, keys):
        self.remote("--remote-send", keys)

    def go_to(self, place):
        self.lua(f"vim.fn.cursor({place[0]}, {place[1]})")

    def apply_fix(self, place, title):
        self.go_to(place)
        self.lua(f"""
            local function wanted(action) return action.title:find([[{title}]], 1, true) end
            vim.lsp.buf.code_action({{ filter = wanted, apply = true }})
        """)

    def text(self):
        return "\n".join(self.lua("return vim.fn.getline(1, '$')")) + "\n"

    def messages(self):
        return "\n".join(self.lua("return messages"))

    def diagnostics(self, file=None):
        """The source of each error and warning, by line. By default, of the current buffer."""
        buffer = f"vim.fn.bufadd([[{file}]])" if file else "0"
        found = self.lua(f"""
            local shown = vim.diagnostic.get({buffer}, {{ severity = {{ min = "WARN" }} }})
            return vim.tbl_map(function(each) return {{ each.lnum + 1, each.source }} end, shown)
        """)
        return sorted(map(tuple, found))

    def token_groups(self, place):
        """The highlight groups that semantic tokens put on a place."""
        groups = self.lua(f"""
            vim.cmd.redraw()
            local marks = vim.inspect_pos(0, {place[0] - 1}, {place[1] - 1}).semantic_tokens
            return vim.iter(marks):map(function(mark) return mark.opts.hl_group end):totable()
        """)
        return set(groups)

    def colour_of(self, group):
        """Following links, and falling back from `@a.b` to `@a` as drawing does."""
        colour = self.lua(f"""
            local id = vim.api.nvim_get_hl_id_by_name("{group}")
            return vim.fn.synIDattr(vim.fn.synIDtrans(id), "fg#", "gui")
        """)
        return colour or None

    def servers_for(self, method):
        names = self.lua(f"""
            local clients = vim.lsp.get_clients({{ bufnr = 0, method = "textDocument/{method}" }})
            return vim.tbl_map(function(client) return client.name end, clients)
        """)
        return sorted(names)

    def screen(self):
        return self.lua("""
            vim.cmd("redraw!")
            local cells = {}
            for row = 1, vim.o.lines do
              for column = 1, vim.o.columns do
                table.insert(cells, vim.fn.screenstring(row, column))
              end
            end
            return table.concat(cells)
        """)

    def floating_text(self):
        return self.lua("""
            local window = vim.b.lsp_floating_preview
            local buffer = window and vim.api.nvim_win_get_buf(window)
            return buffer and table.concat(vim.fn.getbufline(buffer, 1, "$"), "\\n")
        """)
