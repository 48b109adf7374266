// What a turn was told of earlier work: one line, which unfolds to the very words.

import type { Recalled, Recollection } from "../src/protocol";
import { output } from "./code";
import { fold, h } from "./dom";
import { icon } from "./icons";
import { note } from "./notes";
import { count } from "./words";

export function recalled({ items, note: warning }: Recalled): HTMLElement {
  const kinds = [...new Set(items.map(({ kind }) => kind))];
  const counts = kinds.map((kind) => count(items.filter((item) => item.kind === kind).length, kind));
  const summary = [icon("bulb"), h("span", "grow", `Recalled ${counts.join(", ")}`)];
  return h(
    "div",
    "",
    items.length > 0 && fold("recalled", summary, () => items.map((item) => told(item, items.length === 1))),
    warning && note(warning, "warning"),
  );
}

function told({ kind, title, content, doubtful }: Recollection, open: boolean): HTMLElement {
  const summary = [
    h("span", "tag", kind),
    h("span", { class: "grow", title }, title),
    doubtful && h("span", { class: "tag warning", title: "Its code has changed much since" }, "doubtful"),
  ];
  const element = fold("", summary, () => [output(content)]);
  element.open = open;
  return element;
}
