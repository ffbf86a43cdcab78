// Rename through our server alone, whichever server has the Rename Symbol command.
import { window, workspace } from "vscode";
import { PrepareRenameRequest, RenameRequest, ResponseError } from "vscode-languageclient";
import type { Server } from "./server";

const DECLINED =
  "scope-ls renames only variables that no other file can use. Try Rename Symbol for this one.";

export async function renameSafely(server: Server): Promise<void> {
  try {
    const refusal = await rename(server);
    if (refusal) void window.showWarningMessage(refusal);
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    void window.showWarningMessage(error.message);
  }
}

/** Returns why it could not. */
async function rename(server: Server): Promise<string | undefined> {
  const editor = window.activeTextEditor;
  const client = editor && server.clientFor(editor.document);
  if (!client) return "scope-ls is not running for this file.";
  const { document, selection } = editor;
  const { version } = document;
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(
    document,
    selection.active,
  );

  const target = await client.sendRequest(PrepareRenameRequest.type, place);
  if (!target || "defaultBehavior" in target) return DECLINED;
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
  if (!edit) return DECLINED;
  if (document.version !== version) return "The file changed meanwhile, so nothing was renamed.";
  const applied = await workspace.applyEdit(edit, { isRefactoring: true });
  return applied ? undefined : "The file could not be edited.";
}
