---@type vim.lsp.Config
return {
  cmd = { "scope-ls", "server" },
  filetypes = { "python" },
  root_markers = { "pyproject.toml", ".git" },
  handlers = {
    ["textDocument/publishDiagnostics"] = function(...)
      require("scope-ls.diagnostics").on_publish(...)
    end,
    ["textDocument/inlayHint"] = function(...)
      require("scope-ls.hints").on_answer(...)
    end,
    ["textDocument/rename"] = function(...)
      require("scope-ls.rename").on_answer(...)
    end,
  },
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require("scope-ls.diagnostics").on_exit(client_id)
  end),
  -- Settings alone would reach the server only after it has started.
  before_init = function(params, config)
    params.initializationOptions = vim.tbl_get(config, "settings", "scope-ls")
      or params.initializationOptions
  end,
}
