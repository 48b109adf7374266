// A memory as a read-only document. It is not previewed, since its Markdown holds a model's words.

import * as vscode from "vscode";
import type { Daemon } from "../daemon";
import type { Folders } from "../folders";
import { messageOf } from "../notify";
import type { Memory } from "../protocol";

const scheme = "jarvis-memory";

/** VS Code takes a fragment that starts with a digit for a line number, and drops it. */
const idLabel = "id=";

export function memoryURI({ folder }: Daemon, { id, kind, title }: Memory): vscode.Uri {
  const name = kind === "skill" ? title : `${kind} ${id}`;
  return vscode.Uri.from({ scheme, path: `/${name}.md`, query: folder.uri.toString(), fragment: idLabel + id });
}

export class MemoryDocuments implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly folders: Folders) {}

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  }

  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === scheme) this.changed.fire(uri);
  }

  /** A failure takes the place of the text, so that what is forgotten does not stay in sight. */
  provideTextDocumentContent({ query, fragment }: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const daemon = this.folders.need(vscode.Uri.parse(query));
    const id = fragment.slice(idLabel.length);
    return daemon.request("jarvis/memory/get", { id }, token).then(({ detail }) => detail, messageOf);
  }
}
