// Past conversations: search, resume and delete.

import type { Listed } from "../src/protocol";
import type { Chat } from "./chat";
import { button, confirmIn, field, h, keepingFocus, onKey, reconcile } from "./dom";
import { iconButton } from "./icons";
import { Latest } from "./latest";
import { count, dotted, when } from "./words";

// Older ones are found by searching.
const limit = 100;

type Row = Pick<Listed, "id" | "title" | "hunks" | "excerpt"> & { facts: string; state?: string };

export class Conversations {
  readonly search = field("Search conversations");
  readonly list = h("ul", "conversations");
  private readonly loading = new Latest(() => this.read());

  constructor(private readonly chat: Chat) {
    this.search.addEventListener("input", () => void this.load());
    onKey(this.search, "Enter", () => this.list.querySelector("button")?.click());
  }

  load(): Promise<void> {
    return this.loading.run().catch((error: unknown) => this.chat.session.fail(error));
  }

  markShown(): void {
    for (const past of this.list.querySelectorAll<HTMLElement>(".past")) {
      past.ariaCurrent = past.dataset.key === this.chat.session.state.conversation ? "true" : null;
    }
  }

  private async read(): Promise<void> {
    const query = this.search.value;
    const found = await this.chat.session.host.request("jarvis/conversation/list", { query, limit });
    if (query !== this.search.value) return;
    const rows: (Row | string)[] = found.map((listed) => this.describe(listed));
    if (found.length === limit) rows.push("Search to find older ones.");
    if (found.length === 0) rows.push(query ? "No conversation has these words." : "No conversations yet.");
    keepingFocus(this.list, () =>
      reconcile(this.list, rows, (row) => (typeof row === "string" ? h("li", "note faint", row) : this.draw(row))),
    );
    this.markShown();
  }

  private describe({ id, title, prompted, turns, running, hunks, excerpt }: Listed): Row {
    const live = this.chat.session.overview.conversations.find((conversation) => conversation.id === id);
    const state = (live?.approval ?? live?.question) ? "waiting" : running ? "running" : undefined;
    const facts = dotted(when(prompted), state ?? (hunks > 0 ? count(hunks, "pending hunk") : count(turns, "turn")));
    return { id, title: title || "Untitled", hunks, excerpt, facts, state };
  }

  private draw({ id, title, hunks, excerpt, facts, state }: Row): HTMLElement {
    const { session } = this.chat;
    const remove = async () => {
      await session.host.request("jarvis/conversation/delete", { conversation: id, force: hunks > 0 });
      session.say(""); // its reader may have noticed first
      if (session.state.conversation === id) session.choose({ conversation: undefined });
      session.relearn(); // a memory may have led to it
      this.search.focus();
      await this.load();
    };
    const question = `Delete this conversation${hunks > 0 ? ` and its ${count(hunks, "pending hunk")}` : ""}?`;
    const ask = () => confirmIn(row, [h("p", "", question)], "Delete", () => session.attempt(remove));
    const resume = button(h("span", "", title), () => this.chat.show(id), {
      class: "quiet past",
      title,
      "data-key": id,
      "data-state": state,
    });
    resume.append(...[excerpt, facts].filter(Boolean).map((line) => h("span", "faint", line)));
    const row: HTMLElement = h("li", "", h("div", "row", resume, iconButton("bin", `Delete “${title}”`, ask)));
    return row;
  }
}
