// Code and diffs, coloured.

import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { h } from "./dom";
import { icon, iconButton } from "./icons";

const languages = {
  bash,
  c,
  cpp,
  csharp,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  python,
  ruby,
  rust,
  sql,
  typescript,
  xml,
  yaml,
};
for (const [name, language] of Object.entries(languages)) hljs.registerLanguage(name, language);

// A block that streams is coloured anew in each frame, which past this size would stall typing.
const maxColoured = 20_000;

export function codeBlock(text: string, language: string): HTMLElement {
  const copy = iconButton("copy", "Copy", async () => {
    await navigator.clipboard.writeText(text);
    copy.replaceChildren(icon("tick"));
  });
  copy.addEventListener("blur", () => copy.replaceChildren(icon("copy")));
  return h("div", "code", language === "diff" || language === "patch" ? diff(text) : coloured(text, language), copy);
}

function coloured(text: string, language: string): HTMLElement {
  const code = h("code", "", text);
  if (text.length <= maxColoured && hljs.getLanguage(language)) {
    // The chat's only markup from a string: highlight.js escapes the text, and adds nothing but spans.
    code.innerHTML = hljs.highlight(text, { language, ignoreIllegals: true }).value;
  }
  return h("pre", "", code);
}

export function diff(text: string): HTMLElement {
  const lines = text.replace(/\n$/, "").split("\n");
  return h("pre", "diff", ...lines.map((line) => h("span", kindOf(line), `${line}\n`)));
}

function kindOf(line: string): string {
  if (/^(@@|diff --git |(---|\+\+\+) ("?[ab]\/|\/dev\/null)|\*\*\* )/.test(line)) return "faint";
  return line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "";
}

/** What a program printed, without its terminal colours. */
export function output(text: string): HTMLElement {
  // eslint-disable-next-line no-control-regex -- it is the escape character that is sought
  return h("pre", "output", text.replace(/\x1b\[[\d;?]*[A-Za-z]/g, "").trimEnd());
}
