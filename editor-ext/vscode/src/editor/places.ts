// Where marks are in an editor, and moving between them.

import * as vscode from "vscode";
import type { Hunks, Placed } from "../folders";
import type { Mark } from "../protocol";
import { openDiff } from "./diff";
import { insertions } from "./runs";

const revealed = new vscode.EventEmitter<Mark>();
export const onReveal = revealed.event;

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
  revealed.fire(mark);
  const lines = linesOf(mark, editor.document);
  // In a long line, the words that change may be out of sight.
  const [column] = insertions(mark)?.keys() ?? [];
  const cursor = lines.start.with(undefined, column);
  editor.selection = new vscode.Selection(cursor, cursor);
  const shown = column === undefined ? lines : new vscode.Range(cursor, cursor.translate(0, 1));
  editor.revealRange(shown, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Goes to the next or the previous hunk, through the files and around. */
export async function step(all: Placed[], direction: 1 | -1): Promise<void> {
  // What happens to a whole file comes before its first line.
  const whole = -1;
  const stops = all.map((placed) => ({
    ...placed,
    path: vscode.Uri.parse(placed.mark.uri).path,
    line: placed.mark.kind === "edit" ? placed.mark.line - 1 : whole,
  }));
  const editor = vscode.window.activeTextEditor;
  // A diff that is still loading has a tab, but no editor yet.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const diff = input instanceof vscode.TabInputTextDiff ? input.modified : undefined;
  const path = (diff ?? editor?.document.uri)?.path ?? "";
  const onWhole = diff && stops.some((stop) => stop.path === path && stop.line === whole);
  const line = onWhole ? whole : (editor?.selection.active.line ?? 0);
  type Place = Pick<(typeof stops)[number], "path" | "line">;
  const order = (a: Place, b: Place) => direction * (a.path.localeCompare(b.path) || a.line - b.line);
  const to = stops.sort(order).find((stop) => order(stop, { path, line }) > 0) ?? stops[0];
  if (!to) throw new Error("Nothing is pending.");
  await reveal({ daemon: to.daemon, marks: [to.mark] });
}
