// The list of conversations, laid over the chat.

import type { Chat } from "./chat";
import { Conversations } from "./conversations";
import { h, onKey } from "./dom";
import type { Notice } from "./host";
import { iconButton } from "./icons";
import type { Part } from "./session";

export class History implements Part {
  readonly element: HTMLElement;
  private readonly conversations: Conversations;

  constructor(private readonly chat: Chat) {
    const { search, list } = (this.conversations = new Conversations(chat));
    const close = iconButton("cross", "Back to the chat", () => this.toggle());
    this.element = h(
      "section",
      { class: "history", "aria-label": "Past conversations", hidden: "hidden" },
      h("div", "row", search, close),
      list,
    );
    onKey(this.element, "Escape", () => this.toggle());
  }

  update(): void {
    this.conversations.markShown();
  }

  hear(notice: Notice): void {
    if (notice.kind === "command" && notice.command === "history") this.toggle();
  }

  private toggle(): void {
    if (!this.element.hidden) {
      this.chat.show(this.chat.session.state.conversation);
      return;
    }
    this.element.hidden = false;
    this.conversations.search.value = "";
    this.conversations.search.focus();
    void this.conversations.load();
  }
}
