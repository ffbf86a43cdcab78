// The Scopes view and the status bar item, which both follow the cursor.
import {
  type Disposable,
  EventEmitter,
  StatusBarAlignment,
  type TextEditor,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  type TreeItem,
  TreeItemCollapsibleState,
  window,
} from "vscode";
import { type Entry, fetchScopes, scopesAt } from "./scopeTree";
import type { Server } from "./server";

const VIEW = "scope-ls.scopes";

const ICONS: Record<string, ThemeIcon> = {
  module: new ThemeIcon("symbol-file"),
  class: new ThemeIcon("symbol-class"),
  function: new ThemeIcon("symbol-function"),
  lambda: new ThemeIcon("symbol-function"),
  local: new ThemeIcon("circle-filled", new ThemeColor("descriptionForeground")),
  cell: new ThemeIcon("circle-filled", new ThemeColor("scopeLs.cell")),
  free: new ThemeIcon("circle-filled", new ThemeColor("scopeLs.free")),
  global: new ThemeIcon("circle-filled", new ThemeColor("scopeLs.global")),
  builtin: new ThemeIcon("circle-outline", new ThemeColor("descriptionForeground")),
};
const OTHER_SCOPE = new ThemeIcon("symbol-namespace");

export class ScopesView implements TreeDataProvider<Entry>, Disposable {
  private shown: { editor: TextEditor; module: Entry } | undefined;
  private readonly changed = new EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = window.createTreeView(VIEW, { treeDataProvider: this });
  readonly onDidChangeVisibility = this.view.onDidChangeVisibility;
  private readonly status = window.createStatusBarItem(VIEW, StatusBarAlignment.Left);

  constructor(private readonly server: Server) {
    this.status.name = "Python Scope";
    this.status.tooltip = "The scope at the cursor. Click for the Scopes view.";
    this.status.command = `${VIEW}.focus`;
  }

  async refresh(): Promise<void> {
    const editor = window.activeTextEditor;
    const client = editor && this.server.clientFor(editor.document);
    const module = client && (await fetchScopes(client, editor.document));
    this.shown = module && { editor, module };
    this.changed.fire(undefined);
    await this.followCursor();
  }

  async followCursor(): Promise<void> {
    if (!this.shown) return this.status.hide();
    const scopes = scopesAt(this.shown.module, this.shown.editor.selection.active);
    const names = scopes.slice(1).map(({ name }) => name);
    this.status.text = `$(symbol-namespace) ${names.join(" › ") || "module"}`;
    this.status.show();
    const innermost = scopes.at(-1);
    // Revealing an entry would also open a view that the user has closed.
    if (innermost && this.view.visible && !this.isOnSelectedName()) {
      await this.view.reveal(innermost, { expand: true });
    }
  }

  /** After a click on a name, the selection should stay on it. */
  private isOnSelectedName(): boolean {
    const [selected] = this.view.selection;
    const cursor = this.shown?.editor.selection.active;
    return !!selected && !selected.extent && !!cursor?.isEqual(selected.selection.start);
  }

  getChildren(entry?: Entry): Entry[] {
    if (entry) return entry.children;
    return this.shown ? [this.shown.module] : [];
  }

  getParent(entry: Entry): Entry | undefined {
    return entry.parent;
  }

  getTreeItem({ id, name, kind, selection, children }: Entry): TreeItem {
    const { Collapsed, None } = TreeItemCollapsibleState;
    const editor = this.shown?.editor;
    const cursor = selection.with({ end: selection.start });
    return {
      id,
      label: name,
      description: kind,
      iconPath: ICONS[kind] ?? OTHER_SCOPE,
      collapsibleState: children.length ? Collapsed : None,
      command: {
        title: "Go to Name",
        command: "vscode.open",
        arguments: [editor?.document.uri, { selection: cursor, viewColumn: editor?.viewColumn }],
      },
    };
  }

  dispose(): void {
    this.view.dispose();
    this.status.dispose();
    this.changed.dispose();
  }
}
