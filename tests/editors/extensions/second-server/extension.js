const { LanguageClient } = require("vscode-languageclient/node");

exports.activate = () => {
  const server = { command: process.env.TY, args: ["server"] };
  return new LanguageClient("ty", server, {
    documentSelector: [{ language: "python" }],
    initializationOptions: { diagnosticMode: "workspace" },
  }).start();
};
