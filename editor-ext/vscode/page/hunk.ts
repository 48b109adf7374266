// One hunk, with what can be done about it.

import { revealed } from "../chat/code";
import { diff } from "../chat/diff";
import { button, fill, h } from "../chat/dom";
import { icon } from "../chat/icons";
import { checks } from "../chat/notes";
import type { Session } from "../chat/session";
import type { Hunk } from "../src/protocol";
import type { Review } from "./review";

export function hunkCard(hunk: Hunk, session: Session, review: Review): HTMLElement {
  const { path, line, conflict } = hunk;
  const [header = "", ...lines] = hunk.diff.split("\n");
  // Of a header that is no range of lines, such as "new file", the words are the hunk's title.
  const note = /^@@ (?!-\d)(.*) @@/.exec(header)?.[1];
  const title = conflict
    ? `Conflict at line ${line}`
    : (note?.replace(/^./, (first) => first.toUpperCase()) ?? `Line ${line}`);
  const mark = session.overview.marks.find(({ id }) => id === hunk.id);
  const checked = h("div", "checked");
  const verify = async () => {
    fill(checked, h("div", "activity", icon("spinner"), "Checking this hunk alone"));
    const result = await review.verify(hunk).finally(() => fill(checked));
    fill(checked, checks(result, session.host));
  };
  const actions = conflict
    ? [
        button("Redo", () => review.retry(hunk), { class: "quiet", title: "Ask Jarvis to work this out afresh" }),
        button("Keep mine", () => review.reject([hunk])),
        button("Take Jarvis’s", () => review.force(hunk)),
      ]
    : [
        button("Verify", () => session.attempt(verify), {
          class: "quiet",
          title: "Run the checks with only this hunk",
        }),
        button("Reject", () => review.reject([hunk]), { title: "Reject (R)" }),
        button("Accept", () => review.accept([hunk]), { class: "accept", title: "Accept (A)" }),
      ];
  const card = h(
    "article",
    {
      class: conflict ? "hunk conflict" : "hunk",
      tabindex: "0",
      "aria-label": `${path}: ${title}`,
      "data-key": hunk.id,
    },
    h("header", "actions", h("span", { class: "grow", title }, title), ...actions),
    conflict && h("p", "note faint", "You changed these lines too: − is yours, and + is Jarvis’s."),
    lines.some(Boolean) && diff(revealed(hunk.diff), session.parser, { ...mark, path }),
    checked,
  );
  card.addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
    if (target !== card || repeat || ctrlKey || metaKey || altKey || conflict) return;
    if (key === "a") void review.accept([hunk]);
    else if (key === "r") void review.reject([hunk]);
  });
  return card;
}
