// The model and the approval mode of the next turn.

import { button, field, h } from "./dom";
import { type Choice, Menu } from "./menu";
import type { Part, Session } from "./session";

const modes = [
  ["review", "Review", "Edits gather in a draft, for you to review"],
  ["ask", "Ask", "Each edit and command asks first"],
  ["auto", "Auto", "Edits land and commands run without asking"],
  ["deny", "Read only", "No edits and no commands"],
] as const;

const strictestFirst = ["deny", "ask", "review", "auto"];

export function modePicker(session: Session): Part {
  const select = h(
    "select",
    { class: "quiet", "aria-label": "Approval mode" },
    ...modes.map(([value, label, title]) => h("option", { value, title }, label)),
  );
  select.addEventListener("change", () => session.choose({ approval: select.value }));
  const update = () => {
    const { host, state, status } = session;
    const refused = (mode = "") =>
      Boolean(host.restricted && status) &&
      strictestFirst.indexOf(mode) > strictestFirst.indexOf(status?.approval ?? "");
    // It was chosen under an earlier server.
    if (refused(state.approval)) {
      session.choose({ approval: undefined });
      return;
    }
    for (const option of select.options) option.disabled = refused(option.value);
    select.value = state.approval ?? status?.approval ?? "";
    select.title = select.selectedOptions[0]?.title ?? "";
  };
  return { element: h("div", "picker", select), update };
}

export function modelPicker(session: Session): Part {
  const search = field("Model name", "Search, or type any model’s name");
  const menu = new Menu(search, "Models");
  const popup = h("div", { class: "popup", hidden: "hidden" }, menu.element, search);
  const close = () => opener.focus();
  const suggest = () => menu.show(models(session, search.value.trim(), close));
  const open = () => {
    popup.hidden = false;
    search.value = "";
    search.focus();
    suggest();
  };
  const opener = button("", open, { class: "quiet", "aria-label": "Model", "aria-haspopup": "listbox" });
  search.addEventListener("input", suggest);
  search.addEventListener("blur", () => (popup.hidden = true));
  search.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  const update = () => {
    const { provider = "", state, status } = session;
    const model = state.model ?? (provider === status?.provider ? status.model : "");
    opener.textContent = provider === "demo" ? "No model" : model || provider || "Model";
    opener.title = `${provider} ${model}`;
  };
  return { element: h("div", "picker model", opener, popup), update };
}

function models(session: Session, typed: string, close: () => void): Choice[] {
  const choice = (label: string, detail: string, act: () => void): Choice => ({
    label,
    detail,
    pick() {
      close();
      act();
    },
  });
  const use = (provider: string, model: string, label = model) =>
    choice(label, provider, () => session.choose({ provider, model }));
  const ready = session.providers.filter(({ ready, name }) => ready && name !== "demo");
  const known = ready.flatMap(({ name, models }) =>
    models
      .filter((model) => `${name} ${model}`.toLowerCase().includes(typed.toLowerCase()))
      .map((model) => use(name, model)),
  );
  const other = ready
    .filter(({ models }) => typed && !models.includes(typed))
    .map(({ name }) => use(name, typed, `Use “${typed}”`));
  const reset =
    session.state.provider && !typed
      ? [choice("Default", "as in the settings", () => session.choose({ provider: undefined, model: undefined }))]
      : [];
  return [
    ...known,
    ...other,
    ...reset,
    choice("Connect a model", "", () => session.host.wish({ kind: "connectModel" })),
  ];
}
