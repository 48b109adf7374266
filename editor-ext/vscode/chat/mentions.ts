// Completes files and symbols after an @.

import type { Mention } from "../src/protocol";
import type { Host } from "./host";
import { Menu } from "./menu";

export function mentions(box: HTMLTextAreaElement, host: Host): HTMLElement {
  const menu = new Menu(box, "Mentions");
  const typed = () => /(?<=^|[\s(])@\S*$/.exec(box.value.slice(0, box.selectionStart))?.[0];
  const insert = ({ text }: Mention) => {
    const word = typed();
    if (word) box.setRangeText(`${text} `, box.selectionStart - word.length, box.selectionStart, "end");
    box.dispatchEvent(new Event("input"));
  };
  const complete = async () => {
    const word = typed();
    // A failure only means no suggestions: the prompt can still be typed.
    const found = word ? await host.request("jarvis/index/complete", { query: word.slice(1) }).catch(() => []) : [];
    if (word !== typed() || document.activeElement !== box) return;
    menu.show(
      found.map((mention) => ({
        label: mention.name,
        detail: mention.path === mention.name ? "" : mention.path,
        pick: () => insert(mention),
      })),
    );
  };
  box.addEventListener("input", () => void complete());
  box.addEventListener("blur", () => menu.show([]));
  for (const moved of ["keyup", "click"]) {
    box.addEventListener(moved, () => {
      if (!typed()) menu.show([]);
    });
  }
  return menu.element;
}
