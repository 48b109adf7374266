// One reply of the model, as it streams.

import { fold, h } from "./dom";
import type { Host } from "./host";
import { drawMarkdown } from "./markdown";

export class Reply {
  private readonly words = h("div", "markdown");
  private readonly thoughts = h("div", "markdown");
  private readonly folded = fold("reasoning", ["Reasoning"], () => [this.thoughts]);
  readonly element = h("div", "reply", this.words);
  private content = "";
  private reasoning = "";
  private frame = 0;

  constructor(private readonly host: Host) {
    this.folded.addEventListener("toggle", () => this.draw());
  }

  /** Adds a piece. However many come, it is drawn once a frame. */
  add(content: string, reasoning: string): void {
    this.content += content;
    this.reasoning += reasoning;
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  finish(content: string, reasoning: string): void {
    this.content = content;
    this.reasoning = reasoning;
    this.draw();
  }

  private draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    if (this.reasoning && !this.folded.parentNode) this.element.prepend(this.folded);
    if (this.folded.open) drawMarkdown(this.thoughts, this.reasoning, this.host);
    drawMarkdown(this.words, this.content, this.host);
  }
}
