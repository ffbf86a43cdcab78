local M = {}

local GROUPS = {
  ScopeLsCell = { link = "DiagnosticWarn" },
  ScopeLsFree = { link = "Special" },
  ScopeLsGlobal = { link = "Identifier" },
  -- No colour, so that functions, classes and modules keep the one they have.
  ScopeLsGlobalMark = { underdotted = true },
  ScopeLsTreeCurrent = { link = "Visual" },
  ["@lsp.typemod.scopeName.cell"] = { link = "ScopeLsCell" },
  ["@lsp.typemod.scopeName.free"] = { link = "ScopeLsFree" },
  ["@lsp.typemod.scopeName.global"] = { link = "ScopeLsGlobalMark" },
  ["@lsp.typemod.scopeName.assigned"] = { link = "ScopeLsGlobal" },
}

function M.define()
  for name, style in pairs(GROUPS) do
    vim.api.nvim_set_hl(0, name, vim.tbl_extend("keep", style, { default = true }))
  end
end

return M
