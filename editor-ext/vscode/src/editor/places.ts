// Where marks are in an editor, and moving between them.

import * as vscode from "vscode";
import type { Hunks, Placed } from "../folders";
import type { Mark } from "../protocol";
import { openDiff } from "./diff";

/** The lines that a mark replaces, or the one that it goes above. */
export function linesOf(mark: Mark, document: vscode.TextDocument): vscode.Range {
  const line = (n: number) => document.lineAt(Math.min(n, document.lineCount) - 1).range;
  return line(mark.line).union(line(mark.line + Math.max(mark.removed - 1, 0)));
}

export function covers(mark: Mark, editor: vscode.TextEditor): boolean {
  return linesOf(mark, editor.document).contains(editor.selection.active);
}

/** Whether its lines count in the text as it is. If not, the daemon is about to send them again. */
export function isCurrent({ mark }: Placed, document: vscode.TextDocument): boolean {
  return mark.version === document.version;
}

/** Puts the cursor on a hunk. One that is not an edit of some lines shows as a diff. */
export async function reveal(hunks: Hunks): Promise<void> {
  const [mark] = hunks.marks;
  if (mark?.kind !== "edit") return openDiff(hunks);
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(mark.uri));
  const lines = linesOf(mark, editor.document);
  editor.selection = new vscode.Selection(lines.start, lines.start);
  editor.revealRange(lines, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Goes to the next or the previous edit, through the files and around. */
export async function step(all: Placed[], direction: 1 | -1): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const [path, line] = [editor?.document.uri.path ?? "", editor?.selection.active.line ?? 0];
  const stops = all
    .filter(({ mark }) => mark.kind === "edit")
    .map((placed) => ({ ...placed, path: vscode.Uri.parse(placed.mark.uri).path, line: placed.mark.line - 1 }));
  type Place = Pick<(typeof stops)[number], "path" | "line">;
  const order = (a: Place, b: Place) => direction * (a.path.localeCompare(b.path) || a.line - b.line);
  const to = stops.sort(order).find((stop) => order(stop, { path, line }) > 0) ?? stops[0] ?? all[0];
  if (!to) throw new Error("Nothing is pending.");
  await reveal({ daemon: to.daemon, marks: [to.mark] });
}
