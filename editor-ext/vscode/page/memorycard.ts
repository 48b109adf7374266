// One card of the Memory pane.

import type { Chat } from "../chat/chat";
import { output } from "../chat/code";
import { button, confirmIn, fold, h } from "../chat/dom";
import { iconButton } from "../chat/icons";
import { factsOf, noOrigin, type Sourced, states } from "../chat/learnt";
import { note } from "../chat/notes";
import type { Skill } from "../src/protocol";

export function memoryCard(memory: Sourced, chat: Chat, unfolded: Set<string>, forget: () => unknown): HTMLElement {
  const { id, kind, title, state, description, detail, source, origin } = memory;
  const why = states[state];
  const whole = fold("", [h("span", { class: "title", title }, title)], () => [
    why && note(why, "warning"),
    memory.note && note(memory.note, "warning"),
    kind === "skill" ? output(detail) : labelledLines(detail),
  ]);
  whole.firstElementChild?.setAttribute("data-key", id);
  whole.open = unfolded.has(id);
  whole.addEventListener("toggle", () => (whole.open ? unfolded.add(id) : unfolded.delete(id)));

  const ask = () => confirmIn(card, [h("p", "", `Forget this ${kind}? It cannot be brought back.`)], "Forget", forget);
  const bin = iconButton("bin", `Forget “${title}”`, ask);
  bin.dataset.key = `${id}/forget`;
  const link = { class: "link", "data-key": `${id}/source` };
  const card: HTMLElement = h(
    "li",
    { class: "memory", "data-state": state },
    whole,
    description && h("p", "faint", description),
    h(
      "div",
      "row facts",
      h("span", "tag", kind === "skill" ? "forged" : kind),
      h("span", { class: state === "current" ? "tag" : "tag warning", title: why ?? memory.note }, state),
      h("span", "grow faint", factsOf(memory)),
      bin,
    ),
    h("p", "facts faint", origin ? button(`From “${origin}”`, () => chat.show(source.conversation), link) : noOrigin),
  );
  return card;
}

export function skillCard({ name, description, source, path }: Skill): HTMLElement {
  return h(
    "li",
    "memory",
    h("p", "title", name),
    h("p", "faint", description),
    h("div", "row facts", h("span", "tag", source), h("span", { class: "grow faint", title: path }, path)),
  );
}

/** The values are the user's words and file names, which Markdown would mangle: think of __init__.py. */
function labelledLines(detail: string): HTMLElement {
  const entries = detail.trim().split(/\n(?=- )/);
  return h(
    "dl",
    "labelled-lines",
    ...entries.flatMap((entry) => {
      const [, label, value = entry] = /^- ([^:\n]+): (.*)$/s.exec(entry) ?? [];
      return [label && h("dt", "", label), h("dd", "", value)];
    }),
  );
}
