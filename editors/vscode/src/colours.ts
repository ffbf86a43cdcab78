// Draws the server's tokens as decorations, on top of whatever colours the other server gives.
import {
  ConfigurationTarget,
  DecorationRangeBehavior,
  type DecorationRenderOptions,
  type Disposable,
  Range,
  type TextEditor,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import { SemanticTokensRangeRequest } from "vscode-languageclient";
import type { Server } from "./server";
import { SECTION, setting } from "./settings";

/** Lines coloured beyond those in view, so that scrolling shows none uncoloured. */
const MARGIN = 150;

/** Faint, so that it is not taken for a finding and does not drown one. */
const FAINT_GLOBAL = "color-mix(in srgb, var(--vscode-scopeLs-global) 55%, transparent)";

/** By token modifier. Each kind has a shape too, for those who cannot tell the colours apart. */
const STYLES: Record<string, DecorationRenderOptions> = {
  cell: { color: new ThemeColor("scopeLs.cell"), fontWeight: "bold" },
  free: { color: new ThemeColor("scopeLs.free"), fontStyle: "italic" },
  // Functions, classes and modules keep their colour. Only the module's variables take ours.
  global: { textDecoration: `underline dotted ${FAINT_GLOBAL}` },
  assigned: { color: new ThemeColor("scopeLs.global") },
};

interface Token {
  range: Range;
  modifiers: string[];
}

function decode(data: number[], legend: string[]): Token[] {
  const tokens: Token[] = [];
  let line = 0;
  let start = 0;
  for (let index = 0; index < data.length; index += 5) {
    const [down = 0, across = 0, length = 0, , bits = 0] = data.slice(index, index + 5);
    line += down;
    start = down ? across : start + across;
    tokens.push({
      range: new Range(line, start, line, start + length),
      modifiers: legend.filter((_, bit) => bits & (1 << bit)),
    });
  }
  return tokens;
}

function aroundView({ visibleRanges, document }: TextEditor): Range {
  const first = (visibleRanges[0]?.start.line ?? 0) - MARGIN;
  const last = (visibleRanges.at(-1)?.end.line ?? 0) + MARGIN;
  return document.validateRange(new Range(Math.max(first, 0), 0, last, 0));
}

export async function toggleColours(): Promise<void> {
  const configuration = workspace.getConfiguration(SECTION);
  const setByWorkspace = configuration.inspect("colours")?.workspaceValue !== undefined;
  const target = setByWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await configuration.update("colours", !configuration.get("colours"), target);
}

export class Colours implements Disposable {
  private readonly decorations = Object.entries(STYLES).map(([modifier, style]) => ({
    modifier,
    type: window.createTextEditorDecorationType({
      ...style,
      rangeBehavior: DecorationRangeBehavior.ClosedClosed,
    }),
  }));

  constructor(private readonly server: Server) {}

  async refresh(): Promise<void> {
    await Promise.all(window.visibleTextEditors.map((editor) => this.draw(editor)));
  }

  dispose(): void {
    for (const { type } of this.decorations) type.dispose();
  }

  private async draw(editor: TextEditor): Promise<void> {
    const { version } = editor.document;
    const tokens = setting("colours") ? await this.tokensInView(editor) : [];
    if (editor.document.version !== version) return;
    for (const { modifier, type } of this.decorations) {
      const marked = tokens.filter(({ modifiers }) => modifiers.includes(modifier));
      editor.setDecorations(
        type,
        marked.map(({ range }) => range),
      );
    }
  }

  private async tokensInView(editor: TextEditor): Promise<Token[]> {
    const client = this.server.clientFor(editor.document);
    const legend = client?.initializeResult?.capabilities.semanticTokensProvider?.legend;
    if (!client || !legend) return [];
    const answer = await client.sendRequest(SemanticTokensRangeRequest.type, {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document),
      range: client.code2ProtocolConverter.asRange(aroundView(editor)),
    });
    return decode(answer?.data ?? [], legend.tokenModifiers);
  }
}
