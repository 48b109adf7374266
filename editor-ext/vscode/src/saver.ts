import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { attempt } from "./commands";

/** Saves a buffer after a landing, unless that would save the user's typing too. */
export class Saver {
  /** The version at which a document differs from the disk only by Jarvis's edits. */
  private readonly untouched = new WeakMap<vscode.TextDocument, number>();

  async apply(
    params: lsp.ApplyWorkspaceEditParams,
    apply: lsp.ApplyWorkspaceEditRequest.HandlerSignature,
  ): Promise<lsp.ApplyWorkspaceEditResult> {
    const edits = (params.edit.documentChanges ?? []).filter((change) => lsp.TextDocumentEdit.is(change));
    const clean = opened(edits.map((edit) => edit.textDocument.uri))
      .filter((document) => !document.isDirty || this.isUntouched(document))
      .map((document) => ({ document, version: document.version }));
    const result = await apply(params, new vscode.CancellationTokenSource().token);
    if (result instanceof lsp.ResponseError) throw result;
    // The edit is one version, so any later one is typing.
    if (result.applied) for (const { document, version } of clean) this.untouched.set(document, version + 1);
    return result;
  }

  /** Waits for the whole landing, since one that fails at another file takes its edits back. */
  save(landed: string[]): void {
    for (const document of opened(landed)) {
      if (this.isUntouched(document)) void attempt(() => document.save());
    }
  }

  private isUntouched(document: vscode.TextDocument): boolean {
    return this.untouched.get(document) === document.version;
  }
}

function opened(uris: string[]): vscode.TextDocument[] {
  const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  return vscode.workspace.textDocuments.filter((document) => wanted.has(document.uri.toString()));
}
