// Rename through our server alone, whichever server has the Rename Symbol command.
import { type TextEditor, window, workspace } from "vscode";
import { PrepareRenameRequest, RenameRequest, ResponseError } from "vscode-languageclient";
import { hasAnotherServer } from "./navigation";
import type { Server } from "./server";

const NO_NAME = "There is no name here that scope-ls can rename.";

export async function renameSafely(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) return;
  try {
    const refusal = await rename(server, editor);
    if (refusal) void window.showWarningMessage(refusal);
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    const { message, data } = error;
    void window.showWarningMessage(data?.declined ? await declined(message, editor) : message);
  }
}

/** For a name that is not ours to rename, but may be another server's. */
async function declined(reason: string, { document, selection }: TextEditor): Promise<string> {
  const hasOther = await hasAnotherServer(document, selection.active);
  return hasOther ? `${reason} Try Rename Symbol for this one.` : reason;
}

/** Returns why it could not. */
async function rename(server: Server, editor: TextEditor): Promise<string | undefined> {
  const client = server.clientFor(editor.document);
  if (!client) return "scope-ls is not running for this file.";
  const { document, selection } = editor;
  const versions = new Map(workspace.textDocuments.map((each) => [each, each.version]));
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(
    document,
    selection.active,
  );

  const target = await client.sendRequest(PrepareRenameRequest.type, place);
  if (!target || "defaultBehavior" in target) return declined(NO_NAME, editor);
  const range = client.protocol2CodeConverter.asRange("range" in target ? target.range : target);
  const oldName = document.getText(range);
  const editsFor = (newName: string) =>
    client.sendRequest(RenameRequest.type, { ...place, newName });

  const newName = await window.showInputBox({
    title: "Rename Safely",
    value: oldName,
    // A conflict shows while the name is typed, where it can still be changed.
    validateInput: (name) =>
      name === oldName
        ? undefined
        : editsFor(name).then(
            () => undefined,
            (error: Error) => error.message,
          ),
  });
  if (!newName || newName === oldName) return undefined;

  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(await editsFor(newName));
  if (!edit) return declined(NO_NAME, editor);
  if ([...versions].some(([each, version]) => edit.has(each.uri) && each.version !== version)) {
    return "A file changed meanwhile, so nothing was renamed.";
  }
  const applied = await workspace.applyEdit(edit, { isRefactoring: true });
  return applied ? undefined : "A file could not be edited.";
}
