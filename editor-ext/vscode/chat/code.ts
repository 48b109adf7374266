// Code and a program's output.

import type { Markup } from "../src/protocol";
import { type Child, fill, h } from "./dom";
import { icon, iconButton } from "./icons";
import type { Parser } from "./parser";

/** Past this many characters, colours cost more elements than they are worth. */
export const maxColoured = 50_000;

export function token({ kind, text }: Markup): Child {
  return kind === "text" ? text : h("span", `token-${kind}`, text);
}

export function languageOf(path: string): string {
  return /\.([\w+]+)$/.exec(path)?.[1] ?? "";
}

/** Frames code, with a button that copies this text. */
export function copyable(code: HTMLElement, text: string): HTMLElement {
  const copy = iconButton("copy", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    copy.replaceChildren(icon("tick"));
  });
  copy.addEventListener("blur", () => copy.replaceChildren(icon("copy")));
  return h("div", "code", code, isSecureContext && copy); // elsewhere there is no clipboard
}

/** Shows code at once. Its colours follow, and move nothing. */
export function codeBlock(text: string, language: string, parser: Parser): HTMLElement {
  const code = h("code", "", text);
  if (language && text.length <= maxColoured) {
    void parser.tokens(text, language).then((tokens) => fill(code, ...tokens.map(token)));
  }
  return copyable(h("pre", "", code), text);
}

/** What a program printed, without its terminal colours. */
export function output(text: string): HTMLElement {
  // eslint-disable-next-line no-control-regex -- it is the escape character that is sought
  return h("pre", "output", text.replace(/\x1b\[[\d;?]*[A-Za-z]/g, "").trimEnd());
}

/** Spells out characters that hide or reorder text, so that what is approved is what was read. */
export function revealed(text: string): string {
  return text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16) ?? ""}}`,
  );
}
