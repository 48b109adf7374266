// The chat in one column, as an editor's side panel has it. It reaches the daemon through a Host and nothing else.

import { Chat } from "./chat";
import { h } from "./dom";
import { draftBar } from "./draft";
import { History } from "./history";
import type { Host } from "./host";

export function mount(root: HTMLElement, host: Host): void {
  const chat = new Chat(host, () => (history.element.hidden = true));
  const history: History = new History(chat);
  const draft = draftBar(chat.session);
  root.replaceChildren(
    h(
      "div",
      "jarvis-chat",
      h("div", "middle", history.element, chat.stage.element),
      h("div", "tray", chat.asks.element, draft.element, chat.queue.element),
      h("div", "foot", chat.banners.element, chat.composer.element),
    ),
  );
  chat.start(history, draft);
}
