// Feedback on a task: a prompt's turn, and the turns that resume it. The log says what the rating is.

import type { Feedback } from "../src/protocol";
import { button, field, h, onKey } from "./dom";
import { iconButton } from "./icons";
import type { Session } from "./session";

const ratings = [
  { rating: "good", label: "Good result", question: "What was good? (optional)" },
  { rating: "bad", label: "Bad result", question: "What went wrong? (optional)" },
] as const;

export class Rating {
  private stored: Feedback | undefined;
  private readonly painters: (() => void)[] = [];

  constructor(
    private readonly session: Session,
    private readonly conversation: string,
    /** The number of the task's first prompt. */
    readonly turn: number,
  ) {}

  show(feedback: Feedback): void {
    this.stored = feedback;
    for (const paint of this.painters) paint();
  }

  /** Makes the buttons for the end of one turn, beside its facts. A click rates at once, and a reason may follow. */
  beside(facts: HTMLElement): HTMLElement {
    const reason = h("p", "reason faint");
    const element = h("div", "rating", reason);
    const buttons = ratings.map(({ rating, label, question }) => {
      const choose = async () => {
        // Rating it the same again would erase the reason.
        const kept = this.stored?.rating === rating ? this.stored : undefined;
        if (!kept) await this.rate(rating);
        element.querySelector(".actions")?.remove();
        const { form, box } = this.reasonForm(rating, question, opener);
        element.append(form);
        box.value = kept?.content ?? "";
        box.focus();
      };
      const opener = iconButton(rating === "good" ? "praise" : "blame", label, () => this.session.attempt(choose));
      this.paintWith(() => (opener.ariaPressed = String(this.stored?.rating === rating)));
      return opener;
    });
    this.paintWith(() => (reason.textContent = this.stored?.content ? `“${this.stored.content}”` : ""));
    element.prepend(h("div", "row", facts, ...buttons));
    return element;
  }

  private reasonForm(rating: string, question: string, opener: HTMLElement) {
    const box = field("Reason for the rating", question);
    const close = () => {
      if (form.contains(document.activeElement)) opener.focus();
      form.remove();
    };
    const save = () =>
      this.session.attempt(async () => {
        if (box.value.trim() !== (this.stored?.content ?? "")) await this.rate(rating, box.value);
        close();
      });
    const form = h("div", "actions", box, button("Save", save), iconButton("cross", "Close", close));
    onKey(box, "Enter", save);
    onKey(form, "Escape", close);
    return { form, box };
  }

  private async rate(rating: string, content?: string): Promise<void> {
    const { session, conversation, turn } = this;
    await session.host.request("jarvis/turn/rate", { conversation, turn, rating, content });
    session.relearn();
  }

  private paintWith(paint: () => void): void {
    this.painters.push(paint);
    paint();
  }
}
