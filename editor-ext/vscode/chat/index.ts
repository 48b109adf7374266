// The chat view. It draws what the daemon says and passes on what the user does, through a Host and nothing else.

import { asks } from "./asks";
import { Composer } from "./composer";
import { h } from "./dom";
import { draftBar } from "./draft";
import { History } from "./history";
import type { Host, Notice } from "./host";
import { queue } from "./queue";
import { Session } from "./session";
import { Stage } from "./stage";
import { banners, welcome } from "./welcome";

export function mount(root: HTMLElement, host: Host): void {
  const session = new Session(host, update);
  const composer = new Composer(session, () => {
    history.element.hidden = true;
    stage.stick();
  });

  const greeting = welcome(session, (example) => composer.restore(example));
  const stage: Stage = new Stage(session, greeting.element, composer);
  const history: History = new History(session, show);
  const tray = [asks(session), draftBar(session), queue(session)];
  const foot = [banners(session), composer];

  function update(): void {
    const focused = document.activeElement;
    for (const part of [greeting, stage, ...tray, ...foot]) part.update();
    // A control that has gone, such as an answered card's, must not leave the keyboard nowhere.
    if (focused && !focused.isConnected && document.hasFocus()) composer.box.focus();
  }

  function show(conversation?: string): void {
    history.element.hidden = true;
    session.say("");
    session.choose({ conversation });
    composer.box.focus();
  }

  function hear(notice: Notice): void {
    switch (notice.kind) {
      case "overview":
        session.overview = notice.overview;
        break;
      case "selection":
        composer.attachments.select(notice.focus, notice.label);
        break;
      case "follow":
        history.element.hidden = true;
        session.choose({ conversation: notice.turn.conversation });
        stage.stick();
        break;
      case "connection":
        session.problem = notice.problem;
        stage.resume();
        if (!notice.problem) void session.attempt(() => session.survey());
        break;
      case "command":
        if (notice.command === "new") show();
        else if (notice.command === "history") history.toggle();
        else composer.box.focus();
    }
    update();
  }

  const elements = (parts: { element: HTMLElement }[]) => parts.map(({ element }) => element);
  root.replaceChildren(
    h(
      "div",
      "jarvis-chat",
      h("div", "middle", history.element, stage.element),
      h("div", "tray", ...elements(tray)),
      h("div", "foot", ...elements(foot)),
    ),
  );
  host.listen(hear);
  update();
}
