import {
  commands,
  type Disposable,
  EventEmitter,
  type LogOutputChannel,
  languages,
  type TextDocument,
  window,
} from "vscode";
import {
  DidChangeConfigurationNotification,
  type DynamicFeature,
  LanguageClient,
  RevealOutputChannelOn,
  SemanticTokensRegistrationType,
  type StaticFeature,
} from "vscode-languageclient/node";
import { Diagnostics } from "./diagnostics";
import { findServer, serverEnvironment } from "./launch";
import { navigationMiddleware } from "./navigation";
import { SECTION, serverSettings } from "./settings";

const PYTHON_DOCUMENTS = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({
  language: "python",
  scheme,
}));

class Client extends LanguageClient {
  /** VS Code shows one provider's tokens only, so ours would wipe the other server's colours. */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== SemanticTokensRegistrationType.method) super.registerFeature(feature);
  }
}

/** The server process, across restarts. */
export class Server implements Disposable {
  private client: Client | undefined;
  private python: string | undefined;
  private restarted = Promise.resolve();
  private readonly diagnostics = new Diagnostics();
  private readonly analysed = new EventEmitter<void>();

  /** Fires when earlier answers may be out of date. */
  readonly onDidAnalyse = this.analysed.event;

  constructor(
    private readonly home: string,
    private readonly log: LogOutputChannel,
  ) {}

  /** The running client, if the document is one that it serves. */
  clientFor(document: TextDocument): LanguageClient | undefined {
    const serves = this.client?.isRunning() && languages.match(PYTHON_DOCUMENTS, document);
    return serves ? this.client : undefined;
  }

  /** Restarts take turns, so that two in quick succession leave one process. */
  restart(): Promise<void> {
    this.restarted = this.restarted
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.report(error));
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client logs a failure to stop, and kills the process.
    await client?.dispose().catch(() => {});
  }

  async sendSettings(): Promise<void> {
    await this.restarted;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [SECTION]: serverSettings(this.python) },
    });
  }

  dispose(): void {
    this.diagnostics.dispose();
    this.analysed.dispose();
  }

  private async start(): Promise<void> {
    const { command, args, python } = await findServer(this.home, this.log);
    this.python = python;
    this.client = new Client(
      SECTION,
      "scope-ls",
      // Started in the workspace, a version manager's shim would obey the workspace's files.
      { command, args, options: { cwd: this.home, env: serverEnvironment() } },
      {
        documentSelector: PYTHON_DOCUMENTS,
        initializationOptions: () => serverSettings(python),
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          ...navigationMiddleware(),
          handleDiagnostics: (uri, diagnostics) => {
            this.diagnostics.set(uri, diagnostics);
            this.analysed.fire();
          },
        },
      },
    );
    this.client.onDidChangeState(() => {
      if (!this.client?.isRunning()) this.diagnostics.clear();
      this.analysed.fire();
    });
    const commandLine = [command, ...args].join(" ");
    await this.client.start().then(
      () => this.log.info(`Running ${commandLine}`),
      // The client has already told the user.
      () => this.log.error(`${commandLine} did not start`),
    );
  }

  private report(error: Error): void {
    this.log.error(error.message);
    void window.showErrorMessage(error.message, "Open Settings").then((choice) => {
      if (choice) void commands.executeCommand("workbench.action.openSettings", SECTION);
    });
  }
}
