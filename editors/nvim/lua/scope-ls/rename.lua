-- Renames through our server alone, whichever server has vim.lsp.buf.rename().
local clients = require("scope-ls.client")

local M = {}

local DECLINED = "only variables that no other file can use are renamed here"

--- Renames the variable under the cursor.
---@param new_name string? asked for if absent
function M.rename(new_name)
  local client = clients.for_command()
  if not client then
    return
  end
  local buffer = vim.api.nvim_get_current_buf()
  local tick = vim.b[buffer].changedtick
  local old_name = vim.fn.expand("<cword>")
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)

  local function request(method, params, on_answer)
    client:request(method, params, function(refusal, answer)
      if refusal or not answer then
        return clients.warn(refusal and refusal.message or DECLINED)
      end
      on_answer(answer)
    end, buffer)
  end

  local function rename_to(name)
    if not name or name == "" then
      return
    end
    request("textDocument/rename", vim.tbl_extend("keep", place, { newName = name }), function(edit)
      if vim.b[buffer].changedtick ~= tick then
        return clients.warn("the buffer changed meanwhile, so nothing was renamed")
      end
      vim.lsp.util.apply_workspace_edit(edit, client.offset_encoding)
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
