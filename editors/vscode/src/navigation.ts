// Steps aside where our answer would double or displace that of another Python server.
import { commands, type Position, type ProviderResult, type TextDocument } from "vscode";
import type { Middleware } from "vscode-languageclient";
import { setting } from "./settings";

const servedByAnother = new WeakSet<TextDocument>();

/**
 * VS Code does not list providers. Full Python servers answer Go to Declaration and we do not,
 * so any answer to that shows that one is at work.
 */
export async function hasAnotherServer(document: TextDocument, name: Position): Promise<boolean> {
  if (!servedByAnother.has(document)) {
    const declarations = await commands.executeCommand<unknown[]>(
      "vscode.executeDeclarationProvider",
      document.uri,
      name,
    );
    if (declarations.length) servedByAnother.add(document);
  }
  return servedByAnother.has(document);
}

async function isOursToAnswer(document: TextDocument, name: Position): Promise<boolean> {
  const choice = setting<string>("navigation");
  return choice === "auto" ? !(await hasAnotherServer(document, name)) : choice === "on";
}

async function ifOurs<T>(document: TextDocument, name: Position, answer: () => ProviderResult<T>) {
  return (await isOursToAnswer(document, name)) ? answer() : undefined;
}

export function navigationMiddleware(): Middleware {
  return {
    provideDefinition: (document, position, token, next) =>
      ifOurs(document, position, () => next(document, position, token)),
    provideReferences: (document, position, options, token, next) =>
      ifOurs(document, position, () => next(document, position, options, token)),
    provideDocumentHighlights: (document, position, token, next) =>
      ifOurs(document, position, () => next(document, position, token)),
    // After an error, as for a declined name, VS Code asks the next provider or shows the reason.
    prepareRename: (document, position, token, next) =>
      ifOurs(document, position, () => next(document, position, token)),
    provideRenameEdits: (document, position, newName, token, next) =>
      ifOurs(document, position, () => next(document, position, newName, token)),
    provideDocumentSymbols: async (document, token, next) => {
      const symbols = await next(document, token);
      const first = symbols?.[0];
      if (!first || !("selectionRange" in first)) return symbols;
      return ifOurs(document, first.selectionRange.start, () => symbols);
    },
  };
}
