if vim.g.loaded_scope_ls then
  return
end
vim.g.loaded_scope_ls = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("scope-ls needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

local group = vim.api.nvim_create_augroup("scope-ls", {})

local highlights = require("scope-ls.highlights")
highlights.define()
vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = highlights.define })

-- Not the configuration's on_attach, which a user's own would replace.
vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == "scope-ls" then
      require("scope-ls.navigation").defer_to_other_servers(client)
    end
  end,
})

vim.api.nvim_create_user_command("ScopeTree", function()
  require("scope-ls.tree").toggle()
end, { desc = "Show or hide the scopes of this file" })

vim.api.nvim_create_user_command("ScopeRename", function(command)
  require("scope-ls.rename").rename(command.fargs[1])
end, { nargs = "?", desc = "Rename a variable, unless that would change the program's meaning" })

vim.api.nvim_create_user_command("ScopeProblems", function()
  require("scope-ls.problems").list()
end, { desc = "List the project's errors and warnings in the quickfix list" })

vim.lsp.enable("scope-ls")
