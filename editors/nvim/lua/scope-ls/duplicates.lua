-- Tells which of our findings another tool already shows.
local clients = require("scope-ls.client")

local M = {}

-- What pyright, ty, pyrefly, mypy, ruff, flake8 and pylint call these faults.
local UNDEFINED_NAME = {
  "reportUndefinedVariable",
  "unresolved-reference",
  "unknown-name",
  "name-defined",
  "undefined-name",
  "undefined-variable",
  "F821",
  "E0602",
}
local SYNTAX_ERROR = { "invalid-syntax", "parse-error", "syntax", "syntax-error", "E999", "E0001" }
local NOT_IN_MODULE = {
  "reportAttributeAccessIssue",
  "reportMissingImports",
  "reportUnsupportedDunderAll",
  "import-not-found",
  "missing-attribute",
  "missing-module-member",
  "possibly-missing-attribute",
  "possibly-missing-submodule",
  "unresolved-attribute",
  "unresolved-import",
  "bad-dunder-all",
  "implicit-import",
  "missing-module-attribute",
  "attr-defined",
  "undefined-export",
  "no-member",
  "no-name-in-module",
  "undefined-all-variable",
  "F822",
  "E0603",
  "E0611",
  "E1101",
}

--- One of our findings, with its range in lines and byte columns.
---@class scope-ls.Finding
---@field message string
---@field start integer[]
---@field finish integer[]

local function is_after(line, column, other_line, other_column)
  return line > other_line or (line == other_line and column > other_column)
end

---@param ours scope-ls.Finding
---@param theirs vim.Diagnostic
local function overlaps(ours, theirs)
  return not is_after(theirs.lnum, theirs.col, unpack(ours.finish))
    and not is_after(ours.start[1], ours.start[2], theirs.end_lnum, theirs.end_col)
end

--- pylsp passes on pyflakes' words without a code.
---@param theirs vim.Diagnostic
---@param codes string[]
local function says_undefined(theirs, codes)
  return vim.list_contains(codes, theirs.code) or vim.startswith(theirs.message, "undefined name")
end

local function same_undefined_name(ours, theirs)
  local line, column = unpack(ours.start)
  return says_undefined(theirs, UNDEFINED_NAME)
    and theirs.lnum == line
    and theirs.col <= column
    and column <= theirs.end_col
end

--- Parsers agree on the line more often than on the column. Pyright gives these no code.
local function same_syntax_error(ours, theirs)
  local uncoded = not theirs.code and theirs.severity == vim.diagnostic.severity.ERROR
  return theirs.lnum == ours.start[1] and (uncoded or vim.list_contains(SYNTAX_ERROR, theirs.code))
end

--- Some tools mark a whole import statement, so only their words say which name they mean.
local function same_missing_name(ours, theirs)
  local name = ours.message:match("has no '(.-)'") or ours.message:match("([^'.]+)' is ")
  return says_undefined(theirs, NOT_IN_MODULE)
    and overlaps(ours, theirs)
    and vim.list_contains(vim.split(theirs.message, "[.'\"`]"), name)
end

---@type table<string, fun(ours: scope-ls.Finding, theirs: vim.Diagnostic): boolean>
local IS_SAME = {
  ["undefined-name"] = same_undefined_name,
  ["syntax-error"] = same_syntax_error,
  ["missing-module-name"] = same_missing_name,
  ["shadowed-module"] = same_missing_name,
  ["submodule-not-imported"] = same_missing_name,
  ["undefined-export"] = same_missing_name,
}

---@param client vim.lsp.Client
---@param buffer integer
---@param found lsp.Diagnostic[]
---@return lsp.Diagnostic[]
function M.remove(client, buffer, found)
  local others = vim.tbl_filter(function(other)
    return other.source ~= clients.NAME
  end, vim.diagnostic.get(buffer))
  return vim.tbl_filter(function(diagnostic)
    local is_same = IS_SAME[diagnostic.code]
    if not is_same or #others == 0 then
      return true
    end
    local ours = {
      message = diagnostic.message,
      start = { clients.locate(client, buffer, diagnostic.range.start) },
      finish = { clients.locate(client, buffer, diagnostic.range["end"]) },
    }
    return not vim.iter(others):any(function(theirs)
      return is_same(ours, theirs)
    end)
  end, found)
end

return M
