// The prompts that wait for the running turn.

import type { QueuedPrompt } from "../src/protocol";
import { button, h, reconcile } from "./dom";
import { iconButton } from "./icons";
import type { Part, Session } from "./session";

export function queue(session: Session): Part {
  const list = h("ul", { "aria-label": "Queue" });
  const run = button("Run the queue", () => session.goOn());
  const element = h("div", "queue", list, run);
  const row = ({ queued, title, steer, held }: QueuedPrompt) => {
    const drop = () =>
      session.attempt(() =>
        session.host.request("jarvis/queue/drop", { conversation: session.state.conversation, queued: [queued] }),
      );
    return h(
      "li",
      "row",
      h("span", "label", held ? "Held" : steer ? "Steers" : "Queued"),
      h("span", "grow", title),
      iconButton("cross", `Drop “${title}”`, drop),
    );
  };
  const update = () => {
    const { queue = [], running, offer } = session.current ?? {};
    element.hidden = queue.length === 0;
    run.hidden = Boolean(running) || Boolean(offer); // an empty prompt would take the offer first
    reconcile(list, queue, row);
  };
  return { element, update };
}
