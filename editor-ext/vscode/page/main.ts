// The web page: conversations on the left, the chat or the map in the middle, and what there is to decide on the right.

import { Chat } from "../chat/chat";
import { h } from "../chat/dom";
import type { Wish } from "../chat/host";
import { Badge } from "./badge";
import { Changes } from "./changes";
import { exchange } from "./exchange";
import { PageHost } from "./host";
import { takeKey } from "./key";
import { WorldMap } from "./map/map";
import { MemoryPane } from "./memory";
import { Panes } from "./panes";
import { planPanel } from "./plan";
import { sidebar } from "./sidebar";
import { themeSwitch } from "./theme";
import { Todos } from "./todos";

takeKey();
const host: PageHost = new PageHost(grant, (error) => session.fail(error));
const panes = new Panes(() => session.changed());
const chat: Chat = new Chat(host, () => panes.show("chat"));
const { session } = chat;

const conversations = sidebar(chat);
const badge = new Badge(session);
const map = new WorldMap(session, host, () => panes.shows("map"));
const plan = planPanel(chat.stage);
const changes = new Changes(chat, host, (n) => panes.count("changes", n));
const todos = new Todos(session, host, (n) => panes.count("todos", n));
const memory = new MemoryPane(chat, host, () => panes.shows("memory"));
const transfer = exchange(chat, host, () => panes.show("changes"));

function grant(wish: Wish): void {
  if (wish.kind === "connectModel") {
    session.say("Run “jarvis init”, or export a key such as OPENAI_API_KEY. Then start “jarvis serve” again.");
  } else if (wish.kind === "openFile" && changes.has(wish.path)) {
    panes.show("changes");
    changes.reveal(wish.path);
  } else if (wish.kind === "openFile") {
    map.locate(wish.path);
    panes.show("map");
  }
}

const tray = h("div", "tray", chat.queue.element);
const waiting = {
  element: h("div", "waiting"),
  update: () => panes.count("chat", chat.asks.element.childElementCount),
};
const talk = h("div", "talk", h("div", "middle", chat.stage.element), tray, h("div", "foot", chat.composer.element));

panes.root.append(
  h(
    "header",
    "top",
    panes.drawerButton(),
    h("img", { src: "icon.svg", alt: "Jarvis" }),
    badge.element,
    transfer.element,
    themeSwitch(),
  ),
  chat.banners.element,
  conversations.element,
  h("main", "centre", ...panes.tabbed("View", { chat: talk, map: map.element })),
  h(
    "aside",
    { class: "side", "aria-label": "Review" },
    waiting.element,
    plan.element,
    ...panes.tabbed("Work", { changes: changes.element, todos: todos.element, memory: memory.element }),
  ),
  panes.bottomBar(),
);
document.body.replaceChildren(panes.root);

// Where the right column is out of sight, what waits for the user stands above the prompt.
const narrow = matchMedia("(width < 820px)");
const placeAsks = () => (narrow.matches ? tray : waiting.element).prepend(chat.asks.element);
narrow.addEventListener("change", placeAsks);
placeAsks();

addEventListener("hashchange", () => {
  const signedIn = takeKey();
  if (signedIn) host.wish({ kind: "reconnect" });
  chat.show((signedIn ? session : host).state.conversation);
});
chat.start(waiting, conversations, badge, map, plan, changes, todos, memory, transfer);
chat.composer.box.focus();
