import { commands, type ExtensionContext, window, workspace } from "vscode";
import { Colours, toggleColours } from "./colours";
import { pythonEnvironments } from "./launch";
import { renameSafely } from "./rename";
import { ScopesView } from "./scopesView";
import { Server } from "./server";
import { SECTION } from "./settings";
import { throttled } from "./throttle";

let running: Server | undefined;

export async function activate({ extensionPath, subscriptions }: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel("scope-ls", { log: true });
  const server = new Server(extensionPath, log);
  const colours = new Colours(server);
  const scopes = new ScopesView(server);
  running = server;

  const recolour = throttled(20, log, () => colours.refresh());
  const followCursor = throttled(50, log, () => scopes.followCursor());
  // The tree covers the whole file, which is too much to fetch for every keystroke.
  const refreshScopes = throttled(300, log, () => scopes.refresh());

  async function restartAndFollowPython(): Promise<void> {
    await server.restart();
    const environments = await pythonEnvironments();
    environments?.onDidChangeActiveEnvironmentPath(server.restart, server, subscriptions);
  }

  subscriptions.push(
    log,
    server,
    colours,
    scopes,
    commands.registerCommand("scope-ls.rename", () => renameSafely(server)),
    commands.registerCommand("scope-ls.toggleColours", toggleColours),
    commands.registerCommand("scope-ls.restart", () => server.restart()),
    commands.registerCommand("scope-ls.showLog", () => log.show()),
    workspace.onDidGrantWorkspaceTrust(restartAndFollowPython),
    workspace.onDidChangeConfiguration(async (event) => {
      const programs = [`${SECTION}.path`, `${SECTION}.python`];
      if (programs.some((name) => event.affectsConfiguration(name))) await server.restart();
      else if (event.affectsConfiguration(SECTION)) await server.sendSettings();
    }),
    server.onDidAnalyse(recolour),
    server.onDidAnalyse(refreshScopes),
    workspace.onDidChangeConfiguration(recolour),
    window.onDidChangeVisibleTextEditors(recolour),
    // Not for the log, which scrolls with each request that it traces.
    window.onDidChangeTextEditorVisibleRanges(
      ({ textEditor }) => server.clientFor(textEditor.document) && recolour(),
    ),
    window.onDidChangeActiveTextEditor(refreshScopes),
    window.onDidChangeTextEditorSelection(followCursor),
    scopes.onDidChangeVisibility(followCursor),
  );
  await commands.executeCommand("setContext", "scope-ls.active", true);
  await restartAndFollowPython();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
