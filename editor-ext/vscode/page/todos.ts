// The todo board: the workspace's backlog, whoever changes it.

import { field, h, keepingFocus, onKey, reconcile } from "../chat/dom";
import type { Notice } from "../chat/host";
import { icon, iconButton } from "../chat/icons";
import type { Part, Session } from "../chat/session";
import type { Todos as Backlog } from "../src/protocol";
import type { PageHost } from "./host";
import { statuses, TodoCard, todoType } from "./todo";

export class Todos implements Part {
  readonly element: HTMLElement;
  private readonly title: HTMLInputElement;
  private readonly lanes = new Map<string, HTMLElement>();
  /** A card outlives changes to its todo, so that none of them ends an edit. */
  private cards = new Map<string, TodoCard>();
  private readonly omitted = h("p", "note faint");
  private readonly empty = h(
    "div",
    "empty",
    icon("tick"),
    h("p", "", "Todos outlive conversations. You and Jarvis both keep this list."),
  );
  private adding = false;

  constructor(
    private readonly session: Session,
    private readonly host: PageHost,
    private readonly counted: (n: number) => void,
  ) {
    this.title = session.keep("todo", field("New todo", "Add a todo"));
    onKey(this.title, "Enter", () => this.add());
    const lanes = Object.entries(statuses).map(([status, label]) => this.lane(status, label));
    this.element = h(
      "div",
      "todos",
      h(
        "div",
        "heading row",
        this.title,
        iconButton("plus", "Add the todo", () => this.add(), ""),
      ),
      h("div", "scrolls", ...lanes, this.omitted, this.empty),
    );
  }

  hear(notice: Notice): void {
    if (notice.kind !== "connection" || notice.problem) return;
    void this.host.watch("jarvis/todo/list", (backlog) => this.draw(backlog));
  }

  update(): void {
    this.element.classList.toggle("unsure", Boolean(this.session.problem));
  }

  private lane(status: string, label: string): HTMLElement {
    const list = h("ul", "");
    const lane = h("section", { class: "lane", "aria-label": label }, h("h2", "", label), list);
    this.lanes.set(status, list);
    lane.addEventListener(
      "dragover",
      (event) => event.dataTransfer?.types.includes(todoType) && event.preventDefault(),
    );
    lane.addEventListener(
      "drop",
      (event) => void this.cards.get(event.dataTransfer?.getData(todoType) ?? "")?.move(status),
    );
    return lane;
  }

  private async add(): Promise<void> {
    const title = this.title.value;
    if (this.adding || !title.trim()) return;
    this.adding = true;
    await this.session.attempt(async () => {
      await this.host.request("jarvis/todo/add", { title });
      if (this.title.value.startsWith(title)) this.title.value = this.title.value.slice(title.length);
      this.title.dispatchEvent(new Event("input"));
    });
    this.adding = false;
  }

  private draw({ todos, omitted }: Backlog): void {
    const hadFocus = this.element.contains(document.activeElement);
    const cards = todos.map((todo) => this.cards.get(todo.id) ?? new TodoCard(todo, this.session, this.host));
    this.cards = new Map(cards.map((card) => [card.todo.id, card]));
    keepingFocus(this.element, () => {
      for (const todo of todos) this.cards.get(todo.id)?.show(todo);
      for (const [status, list] of this.lanes) {
        const own = cards.filter(({ todo }) => todo.status === status);
        reconcile(
          list,
          own,
          ({ element }) => element,
          ({ todo }) => todo.id,
        );
      }
    });
    if (hadFocus && !this.element.contains(document.activeElement)) this.title.focus();
    this.omitted.textContent = omitted > 0 ? `${omitted} more are not shown.` : "";
    this.empty.hidden = todos.length > 0;
    this.counted(todos.filter(({ status }) => status !== "completed" && status !== "cancelled").length);
  }
}
