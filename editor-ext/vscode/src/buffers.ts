import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { attempt } from "./commands";

type Versions = WeakMap<vscode.TextDocument, number>;

/** Knows which buffers hold the user's unsaved typing. It tells the daemon, and saves the others after a landing. */
export class Buffers {
  /** The version at which a document differs from the disk only by Jarvis's edits. */
  private readonly untouched: Versions = new WeakMap();
  /** The version at which typing overtook a save. Until the next, VS Code tells extensions that it is clean. */
  private readonly overtaken: Versions = new WeakMap();

  /** The daemon takes a buffer for clean after it is opened or saved, unless it is told. */
  constructor(private readonly declareDirty: (document: vscode.TextDocument) => void) {}

  readonly middleware: lsp.Middleware = {
    didOpen: async (document, next) => {
      await next(document);
      if (document.isDirty) this.declareDirty(document);
    },
    didSave: async (document, next) => {
      await next(document);
      const { uri, encoding, version } = document;
      const saved = await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { encoding });
      if (document.isClosed || document.version !== version || saved === document.getText()) return;
      this.overtaken.set(document, version);
      this.declareDirty(document);
    },
    workspace: {
      handleApplyEdit: async (params, next) => {
        const edits = (params.edit.documentChanges ?? []).filter((change) => lsp.TextDocumentEdit.is(change));
        const clean = opened(edits.map((edit) => edit.textDocument.uri))
          .filter((document) => isAt(this.untouched, document) || !(document.isDirty || isAt(this.overtaken, document)))
          .map((document) => ({ document, version: document.version }));
        const result = await next(params, new vscode.CancellationTokenSource().token);
        if (result instanceof lsp.ResponseError) throw result;
        // The edit is one version, so any later one is typing.
        if (result.applied) for (const { document, version } of clean) this.untouched.set(document, version + 1);
        return result;
      },
    },
  };

  /** Waits for the whole landing, since one that fails at another file takes its edits back. */
  saveLanded(uris: string[]): void {
    for (const document of opened(uris)) if (isAt(this.untouched, document)) void attempt(() => document.save());
  }
}

function isAt(versions: Versions, document: vscode.TextDocument): boolean {
  return versions.get(document) === document.version;
}

function opened(uris: string[]): vscode.TextDocument[] {
  const wanted = new Set(uris.map((uri) => vscode.Uri.parse(uri).toString()));
  return vscode.workspace.textDocuments.filter((document) => wanted.has(document.uri.toString()));
}
