local M = {}

M.NAME = "scope-ls"

---@param message string
function M.warn(message)
  vim.notify("scope-ls: " .. message, vim.log.levels.WARN)
end

---@param buffer integer
---@return vim.lsp.Client?
function M.attached_to(buffer)
  return vim.lsp.get_clients({ bufnr = buffer, name = M.NAME })[1]
end

--- The current buffer's client, for a command. Tells the user if there is none.
---@return vim.lsp.Client?
function M.for_command()
  local client = M.attached_to(0)
  if not client then
    M.warn("not attached to this buffer; see :checkhealth scope-ls")
  end
  return client
end

--- The line and byte column of a position, both from 0.
---@param client vim.lsp.Client
---@param buffer integer
---@param position lsp.Position
---@return integer, integer
function M.locate(client, buffer, position)
  local text = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, false)[1] or ""
  return position.line, vim.str_byteindex(text, client.offset_encoding, position.character, false)
end

return M
