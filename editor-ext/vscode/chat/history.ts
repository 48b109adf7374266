// Past conversations: search, resume and delete.

import type { Listed } from "../src/protocol";
import { button, confirmIn, field, fill, h, onKey } from "./dom";
import { iconButton } from "./icons";
import type { Session } from "./session";
import { count, dotted, when } from "./words";

// Older ones are found by searching.
const limit = 100;

export class History {
  private readonly search = field("Search conversations");
  private readonly list = h("ul", "");
  private readonly close = iconButton("cross", "Back to the chat", () => this.toggle());
  readonly element = h(
    "section",
    { class: "history", "aria-label": "Past conversations", hidden: "hidden" },
    h("div", "row", this.search, this.close),
    this.list,
  );

  constructor(
    private readonly session: Session,
    private readonly show: (conversation?: string) => void,
  ) {
    this.search.addEventListener("input", () => void this.load());
    onKey(this.search, "Enter", () => this.list.querySelector("button")?.click());
    onKey(this.element, "Escape", () => this.toggle());
  }

  toggle(): void {
    if (!this.element.hidden) {
      this.show(this.session.state.conversation);
      return;
    }
    this.element.hidden = false;
    this.search.value = "";
    this.search.focus();
    void this.load();
  }

  private load(): Promise<void> {
    const query = this.search.value;
    return this.session.attempt(async () => {
      const found = await this.session.host.request("jarvis/conversation/list", { query, limit });
      if (query !== this.search.value) return;
      const end =
        found.length === limit
          ? "Search to find older ones."
          : found.length === 0 && (query ? "No conversation has these words." : "No conversations yet.");
      fill(this.list, ...found.map((listed) => this.row(listed)), end && h("li", "note faint", end));
    });
  }

  private row({ id, title, prompted, turns, running, hunks, excerpt }: Listed): HTMLElement {
    const { session } = this;
    const remove = async () => {
      await session.host.request("jarvis/conversation/delete", { conversation: id, force: hunks > 0 });
      if (session.state.conversation === id) session.choose({ conversation: undefined });
      this.search.focus();
      await this.load();
    };
    const question = `Delete this conversation${hunks > 0 ? ` and its ${count(hunks, "pending hunk")}` : ""}?`;
    const facts = dotted(
      when(prompted),
      count(turns, "turn"),
      running && "running",
      hunks > 0 && count(hunks, "pending hunk"),
    );
    const resume = button(h("span", "", title), () => this.show(id), "quiet past");
    resume.append(...[excerpt, facts].filter(Boolean).map((line) => h("span", "faint", line)));
    const row: HTMLElement = h(
      "li",
      "",
      h(
        "div",
        "row",
        resume,
        iconButton("bin", `Delete “${title}”`, () =>
          confirmIn(row, [h("p", "", question)], "Delete", () => session.attempt(remove)),
        ),
      ),
    );
    return row;
  }
}
