// The answer to the server's own request, as a tree that knows its parents.
import type { Position, Range, TextDocument } from "vscode";
import type { LanguageClient, Range as WireRange } from "vscode-languageclient/node";

interface WireScope {
  name: string;
  type: string;
  range: WireRange;
  selectionRange: WireRange;
  symbols: { name: string; kind: string; range: WireRange }[];
  children: WireScope[];
}

/** A scope, or one of the names in it. */
export interface Entry {
  /** Outlasts edits elsewhere in the file, so that the view keeps what is unfolded. */
  id: string;
  name: string;
  /** The type of a scope, or the kind of a name. */
  kind: string;
  selection: Range;
  /** Only a scope has one. */
  extent?: Range;
  parent: Entry | undefined;
  children: Entry[];
}

export async function fetchScopes(
  client: LanguageClient,
  document: TextDocument,
): Promise<Entry | undefined> {
  const { asRange } = client.protocol2CodeConverter;

  function convert(scope: WireScope, id: string, parent?: Entry): Entry {
    const entry: Entry = {
      id,
      name: scope.name,
      kind: scope.type,
      selection: asRange(scope.selectionRange),
      extent: asRange(scope.range),
      parent,
      children: [],
    };
    for (const { name, kind, range } of scope.symbols) {
      const selection = asRange(range);
      entry.children.push({
        id: `${id}/${name}`,
        name,
        kind,
        selection,
        parent: entry,
        children: [],
      });
    }
    const namesakes = new Map<string, number>();
    for (const child of scope.children) {
      const count = (namesakes.get(child.name) ?? 0) + 1;
      namesakes.set(child.name, count);
      entry.children.push(convert(child, `${id}/${child.name}#${count}`, entry));
    }
    return entry;
  }

  const module = await client.sendRequest<WireScope | null>("scope-ls/scopeTree", {
    textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
  });
  return module ? convert(module, document.uri.toString()) : undefined;
}

/** The scopes around a position, outermost first. */
export function scopesAt(scope: Entry, position: Position): Entry[] {
  const inner = scope.children.findLast(({ extent }) => extent?.contains(position));
  return inner ? [scope, ...scopesAt(inner, position)] : [scope];
}
