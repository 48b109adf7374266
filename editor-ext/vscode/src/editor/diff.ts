// The native diff editor, on two read-only documents that follow the draft.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Folders, Hunks } from "../folders";
import type { FileTexts, Mark } from "../protocol";

const scheme = "jarvis-draft";

type Side = keyof FileTexts;

function uriOf(mark: Mark, side: Side): vscode.Uri {
  return vscode.Uri.parse(mark.uri).with({ scheme, query: mark.conversation, fragment: side });
}

/** The file that a document shows, and for a side of a diff, whose draft. */
export function fileOf(uri: vscode.Uri): { file: vscode.Uri; conversation?: string } {
  if (uri.scheme !== scheme) return { file: uri };
  return { file: uri.with({ scheme: "file", query: "", fragment: "" }), conversation: uri.query };
}

/** Shows the files of some hunks: one in a diff editor, several in one scrolling list. */
export async function openDiff({ marks }: Hunks): Promise<void> {
  const files = marks.filter((mark, i) => mark.path !== marks[i - 1]?.path);
  const [first] = files;
  if (!first) throw new Error("Nothing is pending there.");
  if (files.length === 1) {
    const title = `${basename(first.path)} (Jarvis's draft)`;
    await vscode.commands.executeCommand("vscode.diff", uriOf(first, "current"), uriOf(first, "proposed"), title);
  } else {
    const changes = files.map((mark) => [
      vscode.Uri.parse(mark.uri),
      mark.kind === "create" ? undefined : uriOf(mark, "current"),
      mark.kind === "delete" ? undefined : uriOf(mark, "proposed"),
    ]);
    await vscode.commands.executeCommand("vscode.changes", "Jarvis's draft", changes);
  }
}

export function serveDiffs(folders: Folders): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  /** For each side of a diff, its file's marks when it was last told to load. */
  const loaded = new WeakMap<vscode.TextDocument, string>();

  function pending(uri: vscode.Uri) {
    const { file, conversation } = fileOf(uri);
    return folders.marks(file).find(({ mark }) => mark.conversation === conversation);
  }

  async function provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const found = pending(uri);
    if (!found) return "";
    const { conversation, path } = found.mark;
    return (await found.daemon.request("jarvis/draft/file", { conversation, path }, token))[uri.fragment as Side];
  }

  function refresh(): void {
    for (const document of vscode.workspace.textDocuments) {
      if (document.uri.scheme !== scheme) continue;
      const state = JSON.stringify(folders.marks(fileOf(document.uri).file).map(({ mark }) => mark));
      if (loaded.get(document) !== state) changed.fire(document.uri);
      loaded.set(document, state);
    }
    const decided = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(
        ({ input }) =>
          input instanceof vscode.TabInputTextDiff && input.modified.scheme === scheme && !pending(input.modified),
      );
    if (decided.length > 0) void vscode.window.tabGroups.close(decided, true);
  }

  return [
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent,
    }),
    folders.onChange(refresh),
  ];
}
