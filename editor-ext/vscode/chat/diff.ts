// A unified diff, with its code coloured.

import type { Mark, Markup, Run } from "../src/protocol";
import { languageOf, maxColoured, token } from "./code";
import { type Child, fill, h } from "./dom";
import type { Parser } from "./parser";

interface Line {
  sign: string;
  code: string;
  /** The same text, cut where the words that changed begin and end. */
  runs: Run[];
  element: HTMLElement;
}

/** The lines between two headers, which are coloured together. */
interface Stretch {
  language: string;
  lines: Line[];
}

const header = /^(@@|diff --git |(---|\+\+\+) ("?[ab]\/|\/dev\/null)|\*\*\* |\\ )/;
const kinds: Record<string, string> = { "+": "added", "-": "removed" };

/**
 * Shows a diff at once. Given a parser, its colours follow.
 * Of a single hunk, `about` gives the file in place of a header, and perhaps the words that changed.
 */
export function diff(
  text: string,
  parser?: Parser,
  about: Partial<Pick<Mark, "path" | "old" | "new">> = {},
): HTMLElement {
  const element = h("pre", "diff");
  const words = new Map([
    ["-", byLine(about.old ?? [])],
    ["+", byLine(about.new ?? [])],
  ]);
  let stretch: Stretch = { language: languageOf(about.path ?? ""), lines: [] };
  const stretches = [stretch];
  let number: number | undefined;
  for (const printed of text.replace(/\r?\n$/, "").split(/\r?\n/)) {
    const isRange = printed.startsWith("@@");
    if (isRange) number = Number(/^@@ -(\d+)/.exec(printed)?.[1]) || undefined;
    if (header.test(printed)) {
      element.append(h("span", isRange ? "faint range" : "faint", `${printed}\n`));
      stretch = { language: (!isRange && languageOf(printed)) || stretch.language, lines: [] };
      stretches.push(stretch);
      continue;
    }
    const sign = /^[-+ ]/.exec(printed)?.[0] ?? "";
    const code = printed.slice(sign.length);
    const runs = words.get(sign)?.shift() ?? [];
    const numbered = number === undefined || sign === "+" ? undefined : String(number++);
    const line = {
      sign,
      code,
      runs: runs.map((run) => run.text).join("") === code ? runs : [{ text: code }],
      element: element.appendChild(h("span", { class: kinds[sign], "data-line": numbered })),
    };
    paint(line, [{ kind: "text", text: code }]);
    stretch.lines.push(line);
  }
  if (parser && text.length <= maxColoured) for (const each of stretches) colour(each, parser);
  return element;
}

/** Each side is parsed by itself, since only then is it code. */
function colour({ language, lines }: Stretch, parser: Parser): void {
  for (const otherSide of ["+", "-"]) {
    const side = lines.filter(({ sign }) => sign !== otherSide);
    if (!language || side.length === 0) continue;
    void parser.tokens(side.map(({ code }) => code).join("\n"), language).then((tokens) => {
      const rows = byLine(tokens);
      for (const [i, line] of side.entries()) paint(line, rows[i] ?? []);
    });
  }
}

function paint({ sign, runs, element }: Line, tokens: Markup[]): void {
  let end = 0;
  const pieces = runs.flatMap(({ text, changed }): Child[] => {
    const within = slice(tokens, end, (end += text.length)).map(token);
    return changed ? [h("span", "changed", ...within)] : within;
  });
  fill(element, sign && h("span", "sign", sign), ...pieces, "\n");
}

/** The tokens' text from one offset to another, as tokens. */
function slice(tokens: Markup[], from: number, to: number): Markup[] {
  let at = 0;
  return tokens.flatMap(({ kind, text = "" }) => {
    const piece = text.slice(Math.max(from - at, 0), Math.max(to - at, 0));
    at += text.length;
    return piece ? [{ kind, text: piece }] : [];
  });
}

function byLine<Piece extends { text?: string }>(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [[]];
  for (const piece of pieces) {
    for (const [i, text] of (piece.text ?? "").split("\n").entries()) {
      if (i > 0) rows.push([]);
      if (text) rows.at(-1)?.push({ ...piece, text });
    }
  }
  return rows;
}
