-- Lists the errors and warnings of the whole project in the quickfix list.
local clients = require("scope-ls.client")
local diagnostics = require("scope-ls.diagnostics")

local M = {}

local TYPES = { "E", "W" }
local POLL_MILLISECONDS = 100

local function items()
  local found = {}
  diagnostics.for_each(function(client, buffer, finding)
    if TYPES[finding.severity] then
      local line, column = clients.locate(client, buffer, finding.range.start)
      table.insert(found, {
        filename = vim.api.nvim_buf_get_name(buffer),
        lnum = line + 1,
        col = column + 1,
        type = TYPES[finding.severity],
        text = finding.message .. (finding.code and (" [%s]"):format(finding.code) or ""),
      })
    end
  end)
  table.sort(found, function(a, b)
    if a.filename ~= b.filename then
      return a.filename < b.filename
    end
    return a.lnum < b.lnum or (a.lnum == b.lnum and a.col < b.col)
  end)
  return found
end

--- A server announces its indexing before it answers anything, so one answer shows whether it has.
---@param client vim.lsp.Client
---@return fun(): "starting"|"indexing"|"done"|"stopped"
local function watch(client)
  local has_asked, has_answered = false, false
  return function()
    if client:is_stopped() then
      return "stopped"
    end
    if client.initialized and not has_asked then
      has_asked = true
      -- The protocol has a server refuse any request of this form that it does not know.
      client:request("$/ping", vim.empty_dict(), function()
        has_answered = true
      end)
    end
    return not has_answered and "starting" or next(client.progress.pending) and "indexing" or "done"
  end
end

--- After a wait the user may be typing, and the keys must not go to another window.
---@param may_focus boolean
local function open_window(may_focus)
  local window, is_typing = vim.api.nvim_get_current_win(), vim.fn.mode() ~= "n"
  if vim.fn.getcmdwintype() == "" then
    vim.cmd("botright cwindow")
  end
  if (is_typing or not may_focus) and vim.api.nvim_win_is_valid(window) then
    vim.api.nvim_set_current_win(window)
  end
end

--- What an open file owes to other files can arrive after the indexing has ended.
--- Once the user edits, the list stays as it is, so that :cnext keeps its place.
---@param id integer of the quickfix list
local function add_late_findings(id)
  local group, is_due = vim.api.nvim_create_augroup("scope-ls.problems", {}), false
  local function refill()
    is_due = false
    local list, found = vim.fn.getqflist({ id = 0, size = 0, idx = 0 }), items()
    if list.id == id and #found > list.size then
      vim.fn.setqflist({}, "r", { items = found, idx = math.max(list.idx, 1) })
      if list.size == 0 then
        open_window(false)
      end
    end
  end
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = group,
    callback = function()
      if not is_due then
        is_due = true
        vim.defer_fn(refill, POLL_MILLISECONDS)
      end
    end,
  })
  vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, {
    group = group,
    callback = function(event)
      if vim.bo[event.buf].buftype == "" and vim.bo[event.buf].modified then
        vim.api.nvim_clear_autocmds({ group = group })
      end
    end,
  })
end

local function show()
  local found = items()
  local is_ours = vim.fn.getqflist({ title = 0 }).title == clients.NAME
  vim.fn.setqflist({}, is_ours and "r" or " ", { title = clients.NAME, items = found })
  if #found == 0 then
    clients.inform("no errors or warnings")
  end
  open_window(true)
  add_late_findings(vim.fn.getqflist({ id = 0 }).id)
end

--- Waits for any indexing to end, without blocking the editor.
function M.list()
  local servers = vim.lsp.get_clients({ name = clients.NAME, _uninitialized = true })
  if #servers == 0 then
    return clients.warn("not running; open a Python file, or see :checkhealth scope-ls")
  end
  local watchers, has_told = vim.tbl_map(watch, servers), false
  local function poll()
    local states = {}
    for _, state_of in ipairs(watchers) do
      states[state_of()] = true
    end
    if states.stopped then
      return clients.warn("the server has stopped, so nothing was listed")
    elseif not (states.starting or states.indexing) then
      return show()
    elseif states.indexing and not has_told then
      has_told = true
      clients.inform("still indexing; the list will open when that is done")
    end
    vim.defer_fn(poll, POLL_MILLISECONDS)
  end
  poll()
end

return M
