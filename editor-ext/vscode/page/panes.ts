// Which panes are in sight. The style sheet lays them out from the root's data attributes, as the width allows.

import { button, h, onKey } from "../chat/dom";
import { type Icon, icon, iconButton } from "../chat/icons";

const panes = {
  conversations: { label: "Conversations", icon: "list", column: "left" },
  chat: { label: "Chat", icon: "bubble", column: "centre" },
  map: { label: "Map", icon: "graph", column: "centre" },
  changes: { label: "Changes", icon: "changes", column: "side" },
  todos: { label: "Todos", icon: "tick", column: "side" },
  memory: { label: "Memory", icon: "bulb", column: "side" },
} satisfies Record<string, { label: string; icon: Icon; column: string }>;

type Pane = keyof typeof panes;

export class Panes {
  readonly root = h("div", "jarvis-chat jarvis-page");
  /** The pane that each column shows. */
  private readonly chosen: Record<string, Pane> = { left: "conversations", centre: "chat", side: "changes" };
  /** The one that a narrow window shows. */
  private front: Pane = "chat";
  private readonly painters: (() => void)[] = [];

  constructor(private readonly changed: () => void) {
    this.paintWith(() => (this.root.dataset.front = panes[this.front].column));
    onKey(this.root, "Escape", () => this.front === "conversations" && this.show("chat"));
  }

  show(pane: Pane): void {
    this.chosen[panes[pane].column] = this.front = pane;
    for (const paint of this.painters) paint();
    this.changed();
  }

  shows(pane: Pane): boolean {
    return this.chosen[panes[pane].column] === pane;
  }

  /** Puts a number beside a pane's name. */
  count(pane: Pane, n: number): void {
    for (const counter of this.root.querySelectorAll(`[data-pane=${pane}] .count`)) {
      counter.textContent = n > 0 ? String(n) : "";
    }
  }

  /** Makes a list of tabs, followed by their panels. */
  tabbed(label: string, contents: Partial<Record<Pane, HTMLElement>>): HTMLElement[] {
    const list = h("div", { class: "tabs", role: "tablist", "aria-label": label });
    const names = Object.keys(contents) as Pane[];
    const panels = names.map((pane, i) => {
      const tab = list.appendChild(this.opener(pane, { role: "tab", "aria-controls": `pane-${pane}` }));
      const panel = h(
        "section",
        { id: `pane-${pane}`, class: "pane", role: "tabpanel", "aria-label": panes[pane].label },
        contents[pane],
      );
      for (const [key, step] of Object.entries({ ArrowLeft: -1, ArrowRight: 1 })) {
        onKey(tab, key, () => {
          const next = [...list.querySelectorAll("button")].at((i + step) % names.length);
          next?.focus();
          next?.click();
        });
      }
      this.paintWith(() => {
        tab.ariaSelected = String(this.shows(pane));
        tab.tabIndex = this.shows(pane) ? 0 : -1;
        panel.hidden = !this.shows(pane);
      });
      return panel;
    });
    return [list, ...panels];
  }

  /** For a narrow window, which shows one pane at a time. */
  bottomBar(): HTMLElement {
    const openers = (Object.keys(panes) as Pane[]).map((pane) => {
      const opener = this.opener(pane);
      this.paintWith(() => (opener.ariaCurrent = this.front === pane ? "page" : null));
      return opener;
    });
    return h("nav", { class: "bottom", "aria-label": "Panes" }, ...openers);
  }

  /** For a window with room for two columns, where the conversations slide over them. */
  drawerButton(): HTMLElement {
    const toggle = () => this.show(this.front === "conversations" ? "chat" : "conversations");
    const opener = iconButton("list", "Conversations", toggle, "quiet drawer");
    this.paintWith(() => (opener.ariaExpanded = String(this.front === "conversations")));
    return opener;
  }

  private opener(pane: Pane, attributes = {}): HTMLButtonElement {
    const opener = button(icon(panes[pane].icon), () => this.show(pane), { "data-pane": pane, ...attributes });
    opener.append(h("span", "", panes[pane].label), h("span", "count"));
    return opener;
  }

  private paintWith(paint: () => void): void {
    this.painters.push(paint);
    paint();
  }
}
