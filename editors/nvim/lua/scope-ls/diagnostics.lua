-- Keeps the server's findings, and shows those that no other tool shows.
-- As in Neovim itself, those of a closed file belong to an unloaded buffer.
local clients = require("scope-ls.client")
local duplicates = require("scope-ls.duplicates")

local M = {}

---@class scope-ls.Published
---@field found lsp.Diagnostic[]
---@field shown lsp.Diagnostic[]?
---@field uri string
---@field context lsp.HandlerContext

--- By buffer, then by client: where one project lies in another, both servers check its files.
---@type table<integer, table<integer, scope-ls.Published>>
local published = {}

--- The client whose findings count: the one that has the file open, or else the innermost.
---@param buffer integer
---@return vim.lsp.Client?
local function owner_of(buffer)
  local candidates = vim.tbl_map(vim.lsp.get_client_by_id, vim.tbl_keys(published[buffer]))
  return clients.attached_to(buffer)
    or vim.iter(pairs(candidates)):fold(nil, function(best, _, client)
      return (not best or #(client.root_dir or "") > #(best.root_dir or "")) and client or best
    end)
end

---@param buffer integer
local function show(buffer)
  if not published[buffer] then
    return
  end
  local owner = owner_of(buffer)
  for id, state in pairs(published[buffer]) do
    local diagnostics = owner and owner.id == id and duplicates.remove(owner, buffer, state.found)
      or {}
    -- Showing diagnostics brings us back here, so it must stop once nothing changes.
    if not vim.deep_equal(diagnostics, state.shown) then
      state.shown = diagnostics
      local params = { uri = state.uri, diagnostics = diagnostics }
      vim.lsp.handlers[state.context.method](nil, params, state.context)
    end
  end
end

---@param params lsp.PublishDiagnosticsParams
---@param context lsp.HandlerContext
function M.on_publish(_, params, context)
  -- For a buffer with no name, Neovim would put them in a new, hidden buffer each time.
  if params.uri == "file://" or not vim.lsp.get_client_by_id(context.client_id) then
    return
  end
  if #params.diagnostics == 0 and vim.fn.bufexists(vim.uri_to_fname(params.uri)) == 0 then
    return
  end
  local buffer = vim.uri_to_bufnr(params.uri)
  published[buffer] = published[buffer] or {}
  published[buffer][context.client_id] =
    { found = params.diagnostics, uri = params.uri, context = context }
  show(buffer)
end

--- Neovim clears a stopped server's diagnostics only in the buffers that it was attached to.
---@param client_id integer
function M.on_exit(client_id)
  for buffer, by_client in pairs(published) do
    if by_client[client_id] then
      by_client[client_id] = nil
      vim.diagnostic.reset(vim.lsp.diagnostic.get_namespace(client_id), buffer)
      show(buffer)
    end
  end
end

--- Visits every finding, also those that are hidden as duplicates.
---@param visit fun(client: vim.lsp.Client, buffer: integer, finding: lsp.Diagnostic)
function M.for_each(visit)
  for buffer, by_client in pairs(published) do
    local owner = owner_of(buffer)
    local state = owner and by_client[owner.id]
    for _, finding in ipairs(state and state.found or {}) do
      visit(owner, buffer, finding)
    end
  end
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
    if published[event.buf] then
      published[event.buf][event.data.client_id] = nil
    end
  end,
})
-- The server does not hear that a closed file's buffer is gone, and would not publish again.
vim.api.nvim_create_autocmd("BufWipeout", {
  group = group,
  callback = function(event)
    local by_client = published[event.buf] or {}
    published[event.buf] = nil
    for id, state in pairs(by_client) do
      if not vim.lsp.buf_is_attached(event.buf, id) then
        vim.schedule(function()
          M.on_publish(nil, { uri = state.uri, diagnostics = state.found }, state.context)
        end)
      end
    end
  end,
})

return M
