-- Steps aside where our answer would double that of another Python server.
local M = {}

local SHARED = {
  ["textDocument/definition"] = true,
  ["textDocument/references"] = true,
  ["textDocument/documentHighlight"] = true,
  ["textDocument/documentSymbol"] = true,
  ["textDocument/rename"] = true,
}

---@type table<vim.lsp.Client, true>
local deferring = setmetatable({}, { __mode = "k" })

---@param method string
---@param buffer integer
function M.another_server_answers(method, buffer)
  return vim.iter(vim.lsp.get_clients({ bufnr = buffer })):any(function(other)
    return not deferring[other] and other:supports_method(method, buffer)
  end)
end

---@param method string
---@param buffer integer
local function is_ours_to_answer(method, buffer)
  local choice = vim.g.scope_ls_navigation or "auto"
  if choice ~= "auto" then
    return choice == "on"
  end
  return not M.another_server_answers(method, buffer)
end

--- Decides at each request, since other servers come and go and differ between buffers.
---@param client vim.lsp.Client
function M.defer_to_other_servers(client)
  if deferring[client] then
    return
  end
  deferring[client] = true
  local supports_method = client.supports_method
  function client.supports_method(...)
    -- Older plugins call this without `self`, or give the buffer in a table.
    local method, buffer = select(... == client and 2 or 1, ...)
    buffer = type(buffer) == "table" and buffer.bufnr or buffer
    if SHARED[method] and not is_ours_to_answer(method, tonumber(buffer) or 0) then
      return false
    end
    return supports_method(...)
  end
end

return M
