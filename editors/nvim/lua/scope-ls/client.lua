local M = {}

M.NAME = "scope-ls"

---@param message string
function M.warn(message)
  vim.notify("scope-ls: " .. message, vim.log.levels.WARN)
end

---@param message string
function M.inform(message)
  vim.notify("scope-ls: " .. message, vim.log.levels.INFO)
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

---@param buffer integer unloaded, if its file is closed
---@param line integer from 0
local function text_of(buffer, line)
  if vim.api.nvim_buf_is_loaded(buffer) then
    return vim.api.nvim_buf_get_lines(buffer, line, line + 1, false)[1]
  end
  local is_read, lines = pcall(vim.fn.readfile, vim.api.nvim_buf_get_name(buffer), "", line + 1)
  return is_read and lines[line + 1] or nil
end

--- The line and byte column of a position, both from 0.
---@param client vim.lsp.Client
---@param buffer integer
---@param position lsp.Position
---@return integer, integer
function M.locate(client, buffer, position)
  local text = text_of(buffer, position.line) or ""
  return position.line, vim.str_byteindex(text, client.offset_encoding, position.character, false)
end

return M
