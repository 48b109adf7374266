// Cards for the approvals and questions that wait, in any conversation. They come and go with the overview, and take no focus.

import type { Approval, Decision, Question } from "../src/protocol";
import { revealed } from "./code";
import { diff } from "./diff";
import { button, type Child, field, fold, h, ignoreDoubleClicks, onKey, reconcile } from "./dom";
import type { Part, Session } from "./session";

const titles: Record<string, string> = {
  "shell.exec": "Run this command?",
  "http.fetch": "Send this request?",
  "browser.action": "Open this page?",
  "shell.changes": "Keep what the command wrote?",
  "team.join": "Take this worker’s changes?",
  "draft.accept": "Accept these hunks before the command runs?",
};

export function asks(session: Session): Part {
  const element = h("div", { class: "asks", "aria-live": "polite" });
  ignoreDoubleClicks(element);
  const update = () => {
    const waiting = session.overview.conversations.filter(({ approval, question }) => approval ?? question);
    const cards = waiting.map(({ id, approval, question }) => ({ id, approval, question }));
    reconcile(element, cards, ({ id, approval, question }) =>
      h(
        "section",
        { class: "ask", "aria-label": approval ? "Approval" : "Question" },
        ...(approval ? approving(session, id, approval) : question ? answering(session, id, question) : []),
      ),
    );
    for (const [i, { id, title }] of waiting.entries()) {
      const card = element.children[i];
      if (card) linkTo(session, card, id, title);
    }
  };
  return { element, update };
}

/** Names a card's conversation unless it is the open one. Drawing the card again would lose what is typed in it. */
function linkTo(session: Session, card: Element, conversation: string, title: string): void {
  const label = conversation !== session.state.conversation && title ? `In “${title}”` : undefined;
  const link = card.querySelector(":scope > .link");
  if (link?.textContent === label) return;
  link?.remove();
  if (label) card.prepend(button(label, () => session.choose({ conversation }), "link"));
}

function approving(
  session: Session,
  conversation: string,
  { id, name, preview, form, reason, grants = [] }: Approval,
): Child[] {
  const decide = (decision: Decision) =>
    session.attempt(() => session.host.request("jarvis/approval/decide", { conversation, id, ...decision }));
  const why = session.keep(`${conversation}/${id}`, field("Reason for denying", "Reason, if you deny"));
  const deny = () => decide({ approve: false, reason: why.value });
  onKey(why, "Enter", deny);
  const always = (decision: () => Decision) => [
    h("ul", "grants", ...grants.map((grant) => h("li", "", h("code", "", revealed(grant))))),
    h(
      "div",
      "actions",
      ...["conversation", "workspace"].map((scope) =>
        button(`In this ${scope}`, () => decide({ ...decision(), scope })),
      ),
    ),
  ];
  const isDiff = form === "diff";
  return [
    h("strong", "", titles[name] ?? (isDiff ? "Make this change?" : `Allow ${name}?`)),
    isDiff ? diff(revealed(preview), session.parser) : h("pre", "output", revealed(preview)),
    reason && h("p", "faint", revealed(reason)),
    h(
      "div",
      "actions",
      button("Approve", () => decide({ approve: true }), "primary"),
      button("Deny", deny),
      why,
    ),
    grants.length > 0 && fold("", ["Always allow"], () => always(() => ({ approve: true }))),
    grants.length > 0 && fold("", ["Always deny"], () => always(() => ({ approve: false, reason: why.value }))),
  ];
}

function answering(session: Session, conversation: string, { id, question, options }: Question): Child[] {
  const answer = (content: string) =>
    session.attempt(() => session.host.request("jarvis/question/answer", { conversation, id, content }));
  const own = session.keep(`${conversation}/${id}`, field("Your answer"));
  const send = () => answer(own.value);
  onKey(own, "Enter", send);

  return [
    h("strong", "", question),
    ...options.map((option) => button(option, () => answer(option), "option")),
    h("div", "actions", own, button("Answer", send)),
  ];
}
