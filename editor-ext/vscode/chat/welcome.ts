// What the chat says for itself: how to begin, and what has gone wrong.

import { button, h, reconcile } from "./dom";
import type { Notice } from "./host";
import { iconButton } from "./icons";
import type { Part, Session } from "./session";

const examples = [
  "Explain how this project is laid out",
  "Run the checks and fix what fails",
  "Review my uncommitted changes",
];

export function welcome(session: Session, write: (text: string) => void): Part {
  const unconnected = h(
    "div",
    "ask",
    h("strong", "", "No model is connected"),
    h("p", "faint", "Until one is, a demo answers, which only looks names up in the index."),
    h(
      "div",
      "actions",
      button("Connect a model", () => session.host.wish({ kind: "connectModel" }), "primary"),
    ),
  );
  const suggestions = h(
    "div",
    "examples",
    ...examples.map((example) => button(example, () => write(example), "option")),
  );
  const along = h("span", "", "Paste an image to send it along.");
  const element = h(
    "div",
    "welcome",
    h("h2", "", "What shall we work on?"),
    h("p", "faint", "Jarvis reads your code, drafts a change and checks it while you keep typing."),
    unconnected,
    suggestions,
    h("p", "faint", h("kbd", "", "@"), " names a file or symbol. ", along),
  );
  const update = () => {
    suggestions.hidden = session.provider === "demo";
    unconnected.hidden = !suggestions.hidden;
  };
  // Only a host that has an editor speaks of a selection.
  const hear = ({ kind }: Notice) => {
    if (kind === "selection") along.textContent = "Select code or paste an image to send it along.";
  };
  return { element, update, hear };
}

export function banners(session: Session): Part {
  const element = h("div", "banners");
  const reconnect = () => button("Reconnect", () => session.host.wish({ kind: "reconnect" }));
  const dismiss = () => iconButton("cross", "Dismiss", () => session.say(""));
  const update = () => {
    const { problem, remark } = session;
    // With no daemon every request fails, and the one cause says it best.
    const shown = problem ? [{ text: problem, failed: true }] : remark ? [remark] : [];
    const key = (banner: object) => JSON.stringify([problem, banner]);
    reconcile(
      element,
      shown,
      ({ text, failed }) =>
        h(
          "div",
          { class: failed ? "banner failed" : "banner", role: "alert" },
          h("span", "", text),
          problem ? reconnect() : dismiss(),
        ),
      key,
    );
  };
  return { element, update };
}
