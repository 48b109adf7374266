// A transcript's elements, in the order of their events.

import { h } from "./dom";

// The browser skips whatever group is out of sight, but looks at every group in each frame, so they must be few.
const groupSize = 32;

export class Entries {
  readonly element = h("div", { class: "entries", role: "log", "aria-label": "Conversation", "aria-live": "off" });

  add(entry: HTMLElement, seq: number): void {
    entry.dataset.seq = String(seq);
    const last = this.element.lastElementChild;
    const group = last && last.childElementCount < groupSize ? last : this.element.appendChild(h("div", ""));
    group.append(entry);
  }

  /** Removes those of this event and all later ones. */
  removeFrom(seq: number): void {
    for (const entry of this.element.querySelectorAll<HTMLElement>("[data-seq]")) {
      if (Number(entry.dataset.seq) >= seq) entry.remove();
    }
    for (const group of this.element.querySelectorAll(":scope > :empty")) group.remove();
  }
}
