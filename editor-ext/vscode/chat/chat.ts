// The parts of a chat, kept in step with the host. Whoever mounts them decides where each stands.

import { asks } from "./asks";
import { Composer } from "./composer";
import type { Host, Notice } from "./host";
import { queue } from "./queue";
import { type Part, Session } from "./session";
import { Stage } from "./stage";
import { banners, welcome } from "./welcome";

export class Chat {
  readonly session: Session;
  readonly composer: Composer;
  readonly stage: Stage;
  readonly asks: Part;
  readonly queue: Part;
  readonly banners: Part;
  private readonly parts: Part[];

  /** `reveal` uncovers the conversation, when the user has turned to it. */
  constructor(
    private readonly host: Host,
    private readonly reveal: () => void,
  ) {
    const session = (this.session = new Session(host, () => this.update()));
    this.composer = new Composer(session, () => this.showLatest());
    const greeting = welcome(session, (example) => this.composer.restore(example));
    this.stage = new Stage(session, greeting.element, this.composer);
    this.asks = asks(session);
    this.queue = queue(session);
    this.banners = banners(session);
    this.parts = [greeting, this.stage, this.asks, this.queue, this.banners, this.composer];
  }

  /** Begins to listen to the host. These parts are kept up to date along with its own. */
  start(...parts: Part[]): void {
    this.parts.push(...parts);
    this.host.listen((notice) => this.hear(notice));
    this.update();
  }

  /** Turns to a conversation, or to a new one. */
  show(conversation?: string): void {
    this.reveal();
    this.session.say("");
    this.session.choose({ conversation });
    this.composer.box.focus();
  }

  private showLatest(): void {
    this.reveal();
    this.stage.stick();
  }

  private update(): void {
    const focused = document.activeElement;
    for (const part of this.parts) part.update();
    // A control that has gone, such as an answered card's, must not leave the keyboard nowhere.
    if (focused && !focused.isConnected && document.hasFocus()) this.composer.box.focus();
  }

  private hear(notice: Notice): void {
    const { session } = this;
    switch (notice.kind) {
      case "overview":
        session.overview = notice.overview;
        break;
      case "selection":
        this.composer.attachments.select(notice.focus, notice.label);
        break;
      case "follow":
        session.choose({ conversation: notice.turn.conversation });
        this.showLatest();
        break;
      case "connection":
        session.problem = notice.problem;
        this.stage.resume();
        if (!notice.problem) void session.attempt(() => session.survey());
        break;
      case "command":
        if (notice.command === "new") this.show();
        else if (notice.command === "focus") this.composer.box.focus();
    }
    for (const part of this.parts) part.hear?.(notice);
    this.update();
  }
}
