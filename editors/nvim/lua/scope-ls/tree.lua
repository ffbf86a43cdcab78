-- The :ScopeTree window.
local clients = require("scope-ls.client")

local api = vim.api
local M = {}

local WIDTH = 40
local NAME_GROUPS = { cell = "ScopeLsCell", free = "ScopeLsFree", global = "ScopeLsGlobal" }
local STYLES = api.nvim_create_namespace("scope-ls.tree")
local CURRENT = api.nvim_create_namespace("scope-ls.tree.current")

---@class scope-ls.Row
---@field name string indented
---@field kind string the type of a scope, or the kind of a name
---@field target lsp.Position
---@field extent lsp.Range? only a scope has one

---@class scope-ls.Tree
---@field buffer integer
---@field source integer the Python buffer
---@field rows scope-ls.Row[]

---@type scope-ls.Tree?
local open

---@return scope-ls.Row[]
local function flatten(scope, indent, rows)
  table.insert(rows, {
    name = indent .. scope.name,
    kind = scope.type,
    target = scope.selectionRange.start,
    extent = scope.range,
  })
  indent = indent .. "  "
  for _, symbol in ipairs(scope.symbols) do
    table.insert(
      rows,
      { name = indent .. symbol.name, kind = symbol.kind, target = symbol.range.start }
    )
  end
  for _, child in ipairs(scope.children) do
    flatten(child, indent, rows)
  end
  return rows
end

---@param first lsp.Position
---@param second lsp.Position
local function in_order(first, second)
  return first.line < second.line
    or first.line == second.line and first.character <= second.character
end

---@param tree scope-ls.Tree
local function follow_cursor(tree)
  local client, window = clients.attached_to(tree.source), vim.fn.bufwinid(tree.source)
  if api.nvim_get_current_buf() == tree.source then
    window = 0
  end
  if not client or window == -1 then
    return
  end
  local cursor = vim.lsp.util.make_position_params(window, client.offset_encoding).position
  local innermost = 1
  for index, row in ipairs(tree.rows) do
    if
      row.extent
      and in_order(row.extent.start, cursor)
      and in_order(cursor, row.extent["end"])
    then
      innermost = index
    end
  end
  api.nvim_buf_clear_namespace(tree.buffer, CURRENT, 0, -1)
  api.nvim_buf_set_extmark(
    tree.buffer,
    CURRENT,
    innermost - 1,
    0,
    { line_hl_group = "ScopeLsTreeCurrent" }
  )
  for _, view in ipairs(vim.fn.win_findbuf(tree.buffer)) do
    api.nvim_win_set_cursor(view, { innermost, 0 })
  end
end

---@param tree scope-ls.Tree
local function draw(tree)
  local lines = vim.tbl_map(function(row)
    return row.name .. " " .. row.kind
  end, tree.rows)
  vim.bo[tree.buffer].modifiable = true
  api.nvim_buf_set_lines(tree.buffer, 0, -1, false, lines)
  vim.bo[tree.buffer].modifiable = false
  api.nvim_buf_clear_namespace(tree.buffer, STYLES, 0, -1)
  for index, row in ipairs(tree.rows) do
    local function style(from, to, group)
      api.nvim_buf_set_extmark(
        tree.buffer,
        STYLES,
        index - 1,
        from,
        { end_col = to, hl_group = group }
      )
    end
    style(0, #row.name, row.extent and "Title" or NAME_GROUPS[row.kind])
    style(#row.name, #lines[index], "Comment")
  end
end

---@param tree scope-ls.Tree
---@param source integer
local function load(tree, source)
  local client = clients.attached_to(source)
  if not client then
    return
  end
  local params = { textDocument = vim.lsp.util.make_text_document_params(source) }
  client:request("scope-ls/scopeTree", params, function(failure, module)
    if failure then
      clients.warn(failure.message)
    elseif module and open == tree then
      tree.source, tree.rows = source, flatten(module, "", {})
      draw(tree)
      follow_cursor(tree)
    end
  end, source)
end

---@param tree scope-ls.Tree
local function jump(tree)
  local row, client = tree.rows[vim.fn.line(".")], clients.attached_to(tree.source)
  if not (row and client) then
    return
  end
  if vim.fn.win_gotoid(vim.fn.bufwinid(tree.source)) == 0 then
    api.nvim_open_win(tree.source, true, { split = "left" })
  end
  local location = {
    uri = vim.uri_from_bufnr(tree.source),
    range = { start = row.target, ["end"] = row.target },
  }
  vim.lsp.util.show_document(location, client.offset_encoding)
end

---@param tree scope-ls.Tree
local function keep_current(tree)
  local group = api.nvim_create_augroup("scope-ls.tree", {})
  api.nvim_create_autocmd({ "BufEnter", "TextChanged", "InsertLeave", "LspAttach" }, {
    group = group,
    callback = function()
      load(tree, api.nvim_get_current_buf())
    end,
  })
  api.nvim_create_autocmd("CursorMoved", {
    group = group,
    callback = function(event)
      if event.buf == tree.source then
        follow_cursor(tree)
      end
    end,
  })
  api.nvim_create_autocmd("BufWipeout", {
    group = group,
    buffer = tree.buffer,
    callback = function()
      open = nil
      api.nvim_del_augroup_by_id(group)
    end,
  })
end

--- Opens the tree beside the current buffer, or closes it.
function M.toggle()
  if open then
    return api.nvim_buf_delete(open.buffer, {})
  end
  if not clients.for_command() then
    return
  end
  local tree =
    { buffer = api.nvim_create_buf(false, true), source = api.nvim_get_current_buf(), rows = {} }
  open = tree
  local window = api.nvim_open_win(
    tree.buffer,
    false,
    { split = "right", win = -1, width = WIDTH, style = "minimal" }
  )
  vim.wo[window].winfixwidth = true
  vim.wo[window].winfixbuf = true
  vim.wo[window].wrap = false
  api.nvim_buf_set_name(tree.buffer, "scope-ls://scopes")
  vim.bo[tree.buffer].bufhidden = "wipe"
  vim.bo[tree.buffer].filetype = "scope-ls-tree"
  vim.keymap.set("n", "<CR>", function()
    jump(tree)
  end, { buffer = tree.buffer, desc = "Go to this name" })
  vim.keymap.set("n", "q", M.toggle, { buffer = tree.buffer, desc = "Close the scope tree" })
  keep_current(tree)
  load(tree, tree.source)
end

return M
