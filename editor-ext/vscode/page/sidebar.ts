// The left column: the workspace's conversations, whichever door began them.

import type { Chat } from "../chat/chat";
import { Conversations } from "../chat/conversations";
import { button, h } from "../chat/dom";
import { icon } from "../chat/icons";
import type { Part } from "../chat/session";

export function sidebar(chat: Chat): Part {
  const conversations = new Conversations(chat);
  const begin = button(icon("plus"), () => chat.show(), "labelled");
  begin.append("New conversation");
  conversations.search.placeholder = "Search";
  return {
    element: h(
      "nav",
      { class: "left", "aria-label": "Conversations" },
      begin,
      conversations.search,
      conversations.list,
    ),
    update: () => conversations.markShown(),
    hear({ kind }) {
      if (kind === "overview") void conversations.load();
    },
  };
}
