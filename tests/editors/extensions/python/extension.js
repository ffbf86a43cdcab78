const { EventEmitter, Uri, workspace } = require("vscode");

const SETTING = "python.defaultInterpreterPath";

exports.activate = () => {
  const changed = new EventEmitter();
  workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && changed.fire());
  return {
    environments: {
      getActiveEnvironmentPath: () => ({ path: workspace.getConfiguration().get(SETTING) }),
      resolveEnvironment: async (path) => ({ executable: { uri: Uri.file(path) } }),
      onDidChangeActiveEnvironmentPath: changed.event,
    },
  };
};
