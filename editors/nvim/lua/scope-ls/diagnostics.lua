-- Shows the server's findings, less those that another tool already shows.
local clients = require("scope-ls.client")

local M = {}

-- What pyright, ty, pyrefly, mypy, ruff, flake8 and pylint call these two faults.
local UNDEFINED_NAME = {
  "reportUndefinedVariable",
  "unresolved-reference",
  "unknown-name",
  "name-defined",
  "undefined-name",
  "undefined-variable",
  "F821",
  "E0602",
}
local SYNTAX_ERROR = { "invalid-syntax", "parse-error", "syntax", "syntax-error", "E999", "E0001" }

---@class scope-ls.Published
---@field found lsp.Diagnostic[]
---@field shown lsp.Diagnostic[]?
---@field uri string
---@field context lsp.HandlerContext

---@type table<integer, scope-ls.Published>
local published = {}

---@param ours lsp.Diagnostic
---@param theirs vim.Diagnostic on the same line
---@param column integer
local function repeats(ours, theirs, column)
  if ours.code == "undefined-name" then
    -- pylsp passes on pyflakes' words without a code.
    local same_fault = vim.list_contains(UNDEFINED_NAME, theirs.code)
      or vim.startswith(theirs.message, "undefined name")
    return same_fault and theirs.col <= column and column <= theirs.end_col
  end
  -- Parsers agree on the line more often than on the column. Pyright gives these no code.
  local uncoded = not theirs.code and theirs.severity == vim.diagnostic.severity.ERROR
  return uncoded or vim.list_contains(SYNTAX_ERROR, theirs.code)
end

---@param client vim.lsp.Client
---@param buffer integer
---@param found lsp.Diagnostic[]
local function unrepeated(client, buffer, found)
  local others_by_line = vim.defaulttable()
  for _, other in ipairs(vim.diagnostic.get(buffer)) do
    if other.source ~= clients.NAME then
      table.insert(others_by_line[other.lnum], other)
    end
  end
  return vim.tbl_filter(function(ours)
    if ours.code ~= "undefined-name" and ours.code ~= "syntax-error" then
      return true
    end
    local line, column = clients.locate(client, buffer, ours.range.start)
    return not vim.iter(ipairs(others_by_line[line])):any(function(_, theirs)
      return repeats(ours, theirs, column)
    end)
  end, found)
end

---@param buffer integer
local function show(buffer)
  local state, client = published[buffer], clients.attached_to(buffer)
  if not (state and client) then
    return
  end
  local diagnostics = unrepeated(client, buffer, state.found)
  -- Showing diagnostics brings us back here, so it must stop once nothing changes.
  if not vim.deep_equal(diagnostics, state.shown) then
    state.shown = diagnostics
    local params = { uri = state.uri, diagnostics = diagnostics }
    vim.lsp.handlers[state.context.method](nil, params, state.context)
  end
end

---@param params lsp.PublishDiagnosticsParams
---@param context lsp.HandlerContext
function M.on_publish(_, params, context)
  -- For a buffer with no name, Neovim would put them in a new, hidden buffer each time.
  if params.uri == "file://" then
    return
  end
  local client = vim.lsp.get_client_by_id(context.client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    if vim.uri_from_bufnr(buffer) == params.uri then
      published[buffer] = { found = params.diagnostics, uri = params.uri, context = context }
      return show(buffer)
    end
  end
  vim.lsp.handlers[context.method](nil, params, context)
end

local group = vim.api.nvim_create_augroup("scope-ls.diagnostics", {})
vim.api.nvim_create_autocmd("DiagnosticChanged", {
  group = group,
  callback = vim.schedule_wrap(function(event)
    show(event.buf)
  end),
})
vim.api.nvim_create_autocmd("LspDetach", {
  group = group,
  callback = function(event)
    local state = published[event.buf]
    if state and state.context.client_id == event.data.client_id then
      published[event.buf] = nil
    end
  end,
})

return M
