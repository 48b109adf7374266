// One card of the todo board.

import { button, confirmIn, fill, h } from "../chat/dom";
import { iconButton } from "../chat/icons";
import { mark } from "../chat/notes";
import type { Session } from "../chat/session";
import type { Todo, TodoFields } from "../src/protocol";
import type { PageHost } from "./host";
import { isBeingEdited, todoForm } from "./todoform";

/** The board's lanes, in order. */
export const statuses = {
  in_progress: "In progress",
  pending: "Pending",
  blocked: "Blocked",
  completed: "Completed",
  cancelled: "Cancelled",
};

/** What a dragged card carries: its todo's id. */
export const todoType = "application/x-jarvis-todo";

export class TodoCard {
  readonly element = h("li", "todo");
  private readonly face = h("div", { class: "face", draggable: "true" });
  private drawn = "";

  constructor(
    public todo: Todo,
    private readonly session: Session,
    private readonly host: PageHost,
  ) {
    this.element.append(this.face);
    this.face.addEventListener("dragstart", (event) => event.dataTransfer?.setData(todoType, todo.id));
    if (isBeingEdited(todo, session)) this.edit();
  }

  show(todo: Todo): void {
    if (JSON.stringify(todo) === this.drawn) return;
    this.drawn = JSON.stringify(todo);
    const { id, title, notes, status } = (this.todo = todo);
    const done = status === "completed";
    const controls = {
      tick: button(mark(status), () => this.move(done ? "pending" : "completed"), {
        class: "square quiet",
        role: "checkbox",
        "aria-checked": String(done),
        "aria-label": title,
      }),
      move: this.mover(),
      edit: iconButton("pen", `Edit “${title}”`, () => {
        this.edit();
        this.element.querySelector("input")?.focus();
      }),
      remove: iconButton("bin", `Delete “${title}”`, () => this.remove()),
    };
    for (const [name, control] of Object.entries(controls)) control.dataset.key = `${id}/${name}`;
    const { tick, move, edit, remove } = controls;
    this.element.dataset.status = status;
    fill(
      this.face,
      tick,
      h("div", "words", h("p", "", title), notes && h("p", "faint", notes)),
      h("div", "row tools", h("div", "picker", move), edit, remove),
    );
  }

  move(status: string): Promise<void> {
    return this.session.attempt(() => this.change({ status }));
  }

  private change(changes: TodoFields): Promise<Todo> {
    return this.host.request("jarvis/todo/update", { id: this.todo.id, ...changes });
  }

  private mover(): HTMLElement {
    const options = Object.entries(statuses).map(([value, label]) => h("option", { value }, label));
    const select = h("select", { class: "quiet", "aria-label": `Move “${this.todo.title}”` }, ...options);
    select.value = this.todo.status;
    select.addEventListener("change", () => {
      void this.move(select.value);
      select.value = this.todo.status; // until the daemon says that it has moved
    });
    return select;
  }

  private edit(): void {
    const closed = () => {
      this.face.hidden = false;
      this.face.querySelector("button")?.focus();
    };
    this.face.hidden = true;
    this.element.append(todoForm(this.todo, this.session, (changes) => this.change(changes), closed));
  }

  private remove(): void {
    const remove = () => this.host.request("jarvis/todo/delete", { ids: [this.todo.id] });
    confirmIn(this.element, [h("p", "", "Delete this todo?")], "Delete", () => this.session.attempt(remove));
  }
}
