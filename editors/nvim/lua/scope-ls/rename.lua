-- Applies our server's renames, and reaches it whichever server has vim.lsp.buf.rename().
local clients = require("scope-ls.client")
local navigation = require("scope-ls.navigation")

local M = {}

local RENAME = "textDocument/rename"

--- Whether the name is not ours to rename, and another server may take it.
---@param refusal lsp.ResponseError?
---@param buffer integer
local function is_for_another_server(refusal, buffer)
  local is_declined = not refusal or (type(refusal.data) == "table" and refusal.data.declined)
  return is_declined and navigation.another_server_answers(RENAME, buffer)
end

---@param refusal lsp.ResponseError?
local function reason(refusal)
  return refusal and refusal.message or "there is no name here that can be renamed"
end

---@return table<integer, integer>
local function changedticks()
  local ticks = {}
  for _, info in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    ticks[info.bufnr] = info.changedtick
  end
  return ticks
end

--- Edits all the files, or none if one is not as the server saw it.
---@param client vim.lsp.Client
---@param edit lsp.WorkspaceEdit
---@param ticks table<integer, integer> of the time of the request
local function apply(client, edit, ticks)
  local buffers = vim.tbl_map(vim.uri_to_bufnr, vim.tbl_keys(edit.changes or {}))
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, buffers)) do
    local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":.")
    if ticks[buffer] and ticks[buffer] ~= vim.b[buffer].changedtick then
      return clients.warn(name .. " changed meanwhile, so nothing was renamed")
    elseif vim.bo[buffer].modified and not client.attached_buffers[buffer] then
      return clients.warn(name .. " has changes that the server cannot see; save it first")
    end
  end
  vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
  if #buffers > 1 then
    clients.inform(("renamed in %d files; :wall saves them"):format(#buffers))
  end
end

--- For vim.lsp.buf.rename(), which goes on to the next server by itself.
---@param refusal lsp.ResponseError?
---@param edit lsp.WorkspaceEdit?
---@param context lsp.HandlerContext
function M.on_answer(refusal, edit, context)
  if edit then
    apply(assert(vim.lsp.get_client_by_id(context.client_id)), edit, {})
  elseif not is_for_another_server(refusal, context.bufnr) then
    clients.warn(reason(refusal))
  end
end

--- Renames the variable under the cursor.
---@param new_name string? asked for if absent
function M.rename(new_name)
  local client = clients.for_command()
  if not client then
    return
  end
  local buffer = vim.api.nvim_get_current_buf()
  local ticks = changedticks()
  local old_name = vim.fn.expand("<cword>")
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)

  local function request(method, params, on_answer)
    client:request(method, params, function(refusal, answer)
      if refusal or not answer then
        local advice = is_for_another_server(refusal, buffer) and " (try vim.lsp.buf.rename())"
        return clients.warn(reason(refusal) .. (advice or ""))
      end
      on_answer(answer)
    end, buffer)
  end

  local function rename_to(name)
    if not name or name == "" then
      return
    end
    request(RENAME, vim.tbl_extend("keep", place, { newName = name }), function(edit)
      apply(client, edit, ticks)
    end)
  end

  if new_name then
    return rename_to(new_name)
  end
  request("textDocument/prepareRename", place, function()
    vim.ui.input({ prompt = "New name: ", default = old_name }, rename_to)
  end)
end

return M
