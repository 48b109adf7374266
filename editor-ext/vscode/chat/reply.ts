// One reply of the model, as it streams.

import type { Markup } from "../src/protocol";
import { fold, h } from "./dom";
import { Markdown } from "./markdown";
import type { Session } from "./session";

export class Reply {
  readonly element: HTMLElement;
  private readonly words: Markdown;
  private readonly thoughts: Markdown;
  private readonly folded = fold("reasoning", ["Reasoning"], () => [this.thoughts.element]);
  private content = "";
  private reasoning = "";

  constructor(session: Session) {
    this.words = new Markdown(session);
    this.thoughts = new Markdown(session);
    this.element = h("div", "reply", this.words.element);
    this.folded.addEventListener("toggle", () => this.drawReasoning());
  }

  say(piece: string): void {
    this.content += piece;
    this.words.write(this.content);
  }

  think(piece: string): void {
    this.reasoning += piece;
    this.drawReasoning();
  }

  finish(content: Markup | undefined, reasoning: string): void {
    this.words.show(content ?? { kind: "document" });
    this.reasoning = reasoning;
    this.drawReasoning();
  }

  private drawReasoning(): void {
    if (this.reasoning && !this.folded.parentNode) this.element.prepend(this.folded);
    if (this.folded.open) this.thoughts.write(this.reasoning);
  }
}
