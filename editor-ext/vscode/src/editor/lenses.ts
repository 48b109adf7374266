import * as vscode from "vscode";
import type { Folders, Hunks, Placed } from "../folders";
import { linesOf } from "./places";

// A plain space after an icon is dropped.
const forHunk = { accept: "$(check)\u00a0Accept", reject: "$(close)\u00a0Reject", verify: "$(beaker)\u00a0Verify" };
const forConflict = { keepMine: "Keep mine", takeProposed: "Take Jarvis's", retry: "Redo" };

/** Puts the ways to decide a hunk above it. */
export function offerLenses(folders: Folders): vscode.Disposable[] {
  return [
    vscode.languages.registerCodeLensProvider(
      { scheme: "file" },
      {
        onDidChangeCodeLenses: folders.onChange,
        provideCodeLenses: (document) => folders.marks(document.uri).flatMap((placed) => lensesOf(placed, document)),
      },
    ),
  ];
}

function lensesOf({ daemon, mark }: Placed, document: vscode.TextDocument): vscode.CodeLens[] {
  const titles = mark.conflict ? { diff: "$(warning)\u00a0Conflict", ...forConflict } : forHunk;
  // What happens to a whole file does not show in its lines.
  const whole: Record<string, string> = mark.kind === "edit" ? {} : { diff: mark.title };
  const hunks: Hunks = { daemon, marks: [mark] };
  const { start } = linesOf(mark, document);
  return Object.entries({ ...whole, ...titles }).map(
    ([name, title]) =>
      new vscode.CodeLens(new vscode.Range(start, start), { title, command: `jarvis.${name}`, arguments: [hunks] }),
  );
}
