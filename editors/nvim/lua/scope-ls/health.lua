local NAME = require("scope-ls.client").NAME

local health = vim.health
local M = {}

local function check_program()
  local command = vim.lsp.config[NAME].cmd
  if type(command) ~= "table" then
    return health.info("The server is started by a function of yours")
  end
  if vim.fn.executable(command[1]) == 0 then
    return health.error(("`%s` is not on PATH"):format(command[1]), {
      "Install it: pipx install /path/to/scope-ls",
      "Or name the program: :help scope-ls-settings",
    })
  end
  local arguments = vim.tbl_filter(function(word)
    return word ~= "server" and word ~= "--stdio"
  end, command)
  local result = vim.system(vim.list_extend(arguments, { "--version" }), { text = true }):wait()
  if result.code == 0 then
    health.ok(("%s (%s)"):format(vim.trim(result.stdout), vim.fn.exepath(command[1])))
  else
    health.error(("`%s` does not run: %s"):format(command[1], vim.trim(result.stderr)))
  end
end

local function check_buffers()
  if not vim.g.loaded_scope_ls then
    return health.warn(
      "The plugin is not loaded",
      "Run `:runtime plugin/scope-ls.lua`, or see :help scope-ls-install"
    )
  end
  local clients = vim.lsp.get_clients({ name = NAME })
  if #clients == 0 then
    health.info("Not attached to any buffer. It starts with the first Python file")
  end
  for _, client in ipairs(clients) do
    local count = vim.tbl_count(client.attached_buffers)
    health.ok(("Attached to %d buffer(s) in %s"):format(count, client.root_dir or "no project"))
  end
end

function M.check()
  health.start(NAME)
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("Neovim 0.11 or later is needed")
  end
  check_program()
  check_buffers()
end

return M
