local M = {}

local GROUPS = {
  ScopeLsCell = { link = "DiagnosticWarn" },
  ScopeLsFree = { link = "Special" },
  ScopeLsGlobal = { link = "Identifier" },
  ScopeLsCapturedMark = { bold = true },
  -- No colour, so that functions, classes and modules keep theirs. A line would look like a finding.
  ScopeLsGlobalMark = { italic = true },
  ScopeLsTreeCurrent = { link = "Visual" },
  ["@lsp.mod.cell.python"] = { link = "ScopeLsCapturedMark" },
  ["@lsp.mod.free.python"] = { link = "ScopeLsCapturedMark" },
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
