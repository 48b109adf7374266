// The bar for the conversation's pending draft.

import type { Conversation, Mark } from "../src/protocol";
import { acceptClean } from "./accept";
import { button, fold, h, reconcile } from "./dom";
import { tally, verdict } from "./notes";
import type { Part, Session } from "./session";
import { branchLeft, conflictsLeft, describeHunks } from "./words";

type Pending = Pick<Conversation, "id" | "check" | "branch"> & {
  marks: Pick<Mark, "id" | "path" | "added" | "removed" | "conflict">[];
};

export function draftBar(session: Session): Part {
  const element = h("div", "");
  const update = () => {
    const { current, overview } = session;
    const marks = overview.marks
      .filter((mark) => mark.conversation === current?.id)
      .map(({ id, path, added, removed, conflict }) => ({ id, path, added, removed, conflict }));
    const pending =
      current && marks.length > 0 ? [{ id: current.id, check: current.check, branch: current.branch, marks }] : [];
    reconcile(element, pending, (draft) => bar(session, draft));
  };
  return { element, update };
}

function bar(session: Session, { id: conversation, check, branch, marks }: Pending): HTMLElement {
  const { host } = session;
  const review = (path?: string) => host.wish({ kind: "openDiff", conversation, path });
  // Naming the hunks means that none is decided which came after this bar was drawn.
  const decide = async (method: "jarvis/draft/accept" | "jarvis/draft/reject", chosen: Pending["marks"]) =>
    (await host.request(method, { conversation, hunks: chosen.map(({ id }) => id) })).notes;
  const reject = () =>
    session.attempt(async () => session.say((await decide("jarvis/draft/reject", marks)).join("\n")));
  const accept = () =>
    session.attempt(async () => {
      const notes: string[] = [];
      const left = await acceptClean(marks, async (clean) => {
        notes.push(...(await decide("jarvis/draft/accept", clean)));
      });
      if (left > 0) notes.push(conflictsLeft(left));
      session.say(notes.join("\n"));
    });
  const file = (path: string) =>
    h(
      "div",
      "row",
      button(path, () => review(path), "link path"),
      ...tally(marks.filter((mark) => mark.path === path)),
    );
  const paths = [...new Set(marks.map(({ path }) => path))];
  return h(
    "section",
    { class: "draft", "aria-label": "Draft" },
    fold("", [h("span", "grow", describeHunks(marks)), verdict(check)], () => paths.map(file)),
    branch?.left && h("p", "warning", branchLeft(branch.name)),
    h(
      "div",
      "actions",
      button("Review", () => review()),
      h("span", "grow"),
      button("Reject all", reject),
      button("Accept all", accept, "primary"),
    ),
  );
}
