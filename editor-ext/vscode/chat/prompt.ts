// What the user said, and the way back to before it.

import type { Event, Image } from "../src/protocol";
import { thumbnail } from "./attachments";
import type { Composer } from "./composer";
import { confirmIn, h } from "./dom";
import { iconButton } from "./icons";
import type { Session } from "./session";

export function said(content: string, images: Image[] = [], label?: string): HTMLElement {
  return h(
    "div",
    "prompt",
    label && h("div", "label", label),
    h("div", "said", content),
    images.length > 0 && h("div", "chips", ...images.map(thumbnail)),
  );
}

/** Draws a prompt that began a turn. After a rewind, the composer gets it back. */
export function prompt(
  event: Extract<Event, { type: "user_message" }>,
  session: Session,
  composer: Composer,
): HTMLElement {
  const { host } = session;
  const { conversation } = session.state;
  const rewind = async (partial: boolean) => {
    const { prompts } = await host.request("jarvis/conversation/prompts", { conversation });
    const number = prompts.find(({ seq }) => seq === event.seq)?.number;
    if (!number) throw new Error("This prompt can no longer be rewound to.");
    const rewound = await host.request("jarvis/conversation/rewind", { conversation, number, partial });
    composer.restore(rewound.prompt, event.images);
    session.say(rewound.notes.join("\n"));
  };
  const ask = () => {
    const partial = h("input", { type: "checkbox" });
    const question = [
      h("p", "", "Take back this prompt and all that followed, with its changes to your files?"),
      h("label", "faint", partial, "Leave lines that were changed since"),
    ];
    confirmIn(element, question, "Rewind", () => session.attempt(() => rewind(partial.checked)));
  };
  const element = said(event.content, event.images, event.plan ? "Plan only" : event.team ? "Team" : undefined);
  element.append(iconButton("rewind", "Rewind to here", ask));
  return element;
}
