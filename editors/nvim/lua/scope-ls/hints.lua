-- Draws our inlay hints. Neovim asks every server for them, but after an edit it draws only the
-- first answer, so ours would hide the other server's.
local clients = require("scope-ls.client")

local api = vim.api
local M = {}

local HINTS = api.nvim_create_namespace("scope-ls.hints")

---@type table<integer, true>
local drawn = {}

local function clear(buffer)
  api.nvim_buf_clear_namespace(buffer, HINTS, 0, -1)
  drawn[buffer] = nil
end

---@param hints lsp.InlayHint[]?
---@param context lsp.HandlerContext
function M.on_answer(_, hints, context)
  local buffer = context.bufnr
  local client = api.nvim_buf_is_loaded(buffer) and clients.attached_to(buffer)
  if not client or vim.lsp.util.buf_versions[buffer] ~= context.version then
    return
  end
  clear(buffer)
  for _, hint in ipairs(hints or {}) do
    local line, column = clients.locate(client, buffer, hint.position)
    api.nvim_buf_set_extmark(buffer, HINTS, line, column, {
      virt_text = { { " " }, { hint.label, "LspInlayHint" } },
      virt_text_pos = "inline",
    })
    drawn[buffer] = true
  end
end

-- Switching hints off raises no event, but it does redraw.
api.nvim_set_decoration_provider(HINTS, {
  on_win = function(_, _, buffer)
    if
      drawn[buffer]
      and not (vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) and clients.attached_to(buffer))
    then
      clear(buffer)
    end
  end,
})

return M
