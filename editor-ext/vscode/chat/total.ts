// What a whole conversation has used, with the learning that no turn's own line counts.

import type { Usage } from "../src/protocol";
import { fill, h } from "./dom";
import { spent } from "./words";

export class Total {
  readonly element = h("div", { class: "total note faint", hidden: "hidden" });
  private readonly requests: Usage[] = [];
  private turns = 0;

  add(usage: Usage): void {
    this.requests.push(usage);
  }

  countTurn(): void {
    this.turns++;
  }

  /** It shows between turns, unless it would only repeat the one turn's line. */
  show(idle: boolean): void {
    this.element.hidden = !idle;
    if (!idle) return;
    const all = spent(this.requests);
    const learning = spent(this.requests.filter((usage) => usage.for === "learning"));
    this.element.hidden = !all || (this.turns < 2 && !learning);
    fill(this.element, h("p", "", `In all: ${all}`), learning && h("p", "", `Of that, learning: ${learning}`));
  }
}
