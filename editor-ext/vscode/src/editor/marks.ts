import * as vscode from "vscode";
import { setContext } from "../commands";
import type { Folders } from "../folders";
import type { Mark } from "../protocol";
import { fileOf } from "./diff";
import { isCurrent, linesOf } from "./places";
import { insertions, removals, textOf } from "./runs";

const color = (id: string) => new vscode.ThemeColor(id);

const lines = (background: string, ruler: string): vscode.DecorationRenderOptions => ({
  isWholeLine: true,
  backgroundColor: color(background),
  overviewRulerColor: color(ruler),
  overviewRulerLane: vscode.OverviewRulerLane.Left,
});

const styles = {
  oldLines: lines("diffEditor.removedLineBackground", "editorOverviewRuler.deletedForeground"),
  rewordedLine: lines("editor.rangeHighlightBackground", "editorOverviewRuler.modifiedForeground"),
  conflict: lines("merge.incomingContentBackground", "editorOverviewRuler.warningForeground"),
  oldWords: { backgroundColor: color("diffEditor.removedTextBackground"), textDecoration: "line-through" },
  newWords: {
    after: {
      backgroundColor: color("diffEditor.insertedTextBackground"),
      color: color("editor.foreground"),
      margin: "0 0 0 2px",
    },
  },
} satisfies Record<string, vscode.DecorationRenderOptions>;

type Stroke = vscode.DecorationOptions & { style: keyof typeof styles };

/** Tints the text that each hunk replaces, and writes the new words into a line that is only reworded. */
export function drawMarks(folders: Folders): vscode.Disposable[] {
  const types = Object.entries(styles).map(([name, style]) => ({
    name,
    type: vscode.window.createTextEditorDecorationType({
      ...style,
      rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    }),
  }));

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const placed = folders.marks(editor.document.uri);
      // Until the daemon catches up with the typing, the editor moves the strokes itself.
      if (!placed.every((one) => isCurrent(one, editor.document))) continue;
      const strokes = placed.flatMap(({ mark }) => strokesOf(mark, editor.document));
      for (const { name, type } of types) {
        editor.setDecorations(
          type,
          strokes.filter(({ style }) => style === name),
        );
      }
    }
    const active = vscode.window.activeTextEditor?.document.uri;
    setContext("pending", folders.marks().length > 0);
    setContext("pendingHere", active !== undefined && folders.marks(fileOf(active).file).length > 0);
  }

  return [
    ...types.map(({ type }) => type),
    folders.onChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.window.onDidChangeActiveTextEditor(draw),
  ];
}

function strokesOf(mark: Mark, document: vscode.TextDocument): Stroke[] {
  if (mark.removed === 0) return [];
  const range = linesOf(mark, document);
  if (mark.conflict) return [{ style: "conflict", range }];

  // The runs have LF whatever the document has, so offsets go through lines and columns.
  const old = textOf(mark.old);
  const position = (offset: number) => {
    const before = old.slice(0, offset).split("\n");
    return new vscode.Position(range.start.line + before.length - 1, before.at(-1)?.length ?? 0);
  };
  const span = (start: number, end: number) =>
    new vscode.Range(position(start), position(end)).intersection(range) ?? new vscode.Range(range.end, range.end);
  const inserted = insertions(mark);
  return [
    { style: inserted ? "rewordedLine" : "oldLines", range },
    ...removals(mark).map(({ start, end }): Stroke => ({ style: "oldWords", range: span(start, end) })),
    ...[...(inserted ?? [])].map(([at, text]): Stroke => ({
      style: "newWords",
      range: span(at, at),
      renderOptions: { after: { contentText: text.replace(/\s/g, "\u00a0") } },
    })),
  ];
}
