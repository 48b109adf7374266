// The scrolling middle of the chat: the conversation that is shown, or a welcome.

import type { PlanItem } from "../src/protocol";
import type { Composer } from "./composer";
import { h } from "./dom";
import { follow } from "./follow";
import { iconButton } from "./icons";
import type { Part, Session } from "./session";
import { Transcript } from "./transcript";

// This near the bottom counts as there, since heights are fractional.
const slackPx = 8;

export class Stage implements Part {
  private readonly page = h("div", "page");
  private readonly scroller = h("div", "scroller", this.page);
  private readonly latest = iconButton("down", "Jump to the latest", () => this.stick(), "latest");
  readonly element = h("div", "stage stuck", this.scroller, this.latest);
  private transcript: Transcript | undefined;
  private following: AbortController | undefined;

  constructor(
    private readonly session: Session,
    private readonly welcome: HTMLElement,
    private readonly composer: Composer,
  ) {
    this.page.append(welcome);
    this.scroller.addEventListener("scroll", () => this.scrolled());
  }

  /** The latest plan of the conversation that is shown. */
  get plan(): PlanItem[] | undefined {
    return this.transcript?.plan;
  }

  update(): void {
    const { conversation } = this.session.state;
    if (conversation === this.transcript?.conversation) return;
    this.transcript = conversation ? new Transcript(conversation, this.session, this.composer) : undefined;
    this.page.replaceChildren(this.transcript?.element ?? this.welcome);
    this.stick();
    this.resume();
  }

  /** Reads on from the last event drawn, if there is a daemon to read from. */
  resume(): void {
    this.following?.abort();
    this.following = new AbortController();
    if (this.transcript && !this.session.problem) void follow(this.session, this.transcript, this.following.signal);
  }

  /** Goes to the bottom, and stays there until the user scrolls up. */
  stick(): void {
    this.element.classList.add("stuck");
    this.scroller.scrollTop = 0;
  }

  /** The scroller counts from its bottom, so the browser holds it there through any change of size. */
  private scrolled(): void {
    this.element.classList.toggle("stuck", this.scroller.scrollTop > -slackPx);
  }
}
