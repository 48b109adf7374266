// The form in which a todo is edited. It stays open, with what is typed in it, over a reload.

import { button, field, h, onKey } from "../chat/dom";
import type { Session } from "../chat/session";
import type { Todo, TodoFields } from "../src/protocol";

const keyOf = ({ id }: Todo) => `todo/${id}`;

export function isBeingEdited(todo: Todo, { host }: Session): boolean {
  return Boolean(host.typed?.getItem(keyOf(todo)));
}

export function todoForm(
  todo: Todo,
  session: Session,
  change: (changes: TodoFields) => Promise<unknown>,
  closed: () => void,
): HTMLElement {
  const { typed } = session.host;
  // What the user left alone is left out, and keeps any change that another door has made meanwhile.
  const changes = isBeingEdited(todo, session) ? (JSON.parse(typed?.getItem(keyOf(todo)) ?? "") as TodoFields) : {};
  const close = () => {
    typed?.setItem(keyOf(todo), "");
    form.remove();
    closed();
  };
  const save = () =>
    session.attempt(async () => {
      if (Object.keys(changes).length > 0) await change(changes);
      close();
    });
  const bind = (name: "title" | "notes", box: HTMLInputElement | HTMLTextAreaElement) => {
    box.value = changes[name] ?? todo[name] ?? "";
    box.addEventListener("input", () => {
      changes[name] = box.value;
      typed?.setItem(keyOf(todo), JSON.stringify(changes));
    });
    onKey(box, "Enter", save);
    return box;
  };
  const form = h(
    "div",
    "editor",
    bind("title", field("Title")),
    bind("notes", h("textarea", { "aria-label": "Notes", placeholder: "Notes", rows: "2" })),
    h("div", "actions", button("Save", save, "primary"), button("Cancel", close)),
  );
  onKey(form, "Escape", close);
  return form;
}
