// The line under a running turn: what it is doing, and how long that has taken.

import type { Event } from "../src/protocol";
import { fill, h } from "./dom";
import { icon } from "./icons";

/** A shorter wait needs no clock. */
const patienceSeconds = 3;

const waitingForUser = "Waiting for you";

export class Activity {
  readonly element = h("div", { class: "activity", role: "status" });
  /** Hidden from screen readers, which would announce every tick. */
  private readonly clock = h("span", { class: "clock", "aria-hidden": "true" });
  private doing = "";
  private timer: number | undefined;

  /** Shows what follows an event. */
  show(last: Event, running: boolean): void {
    const doing = activityAfter(last) ?? (running ? "Working" : "");
    if (doing !== this.doing) fill(this.element, doing && icon("spinner"), doing, doing && this.clock);
    this.doing = doing;
    clearTimeout(this.timer);
    fill(this.clock);
    if (doing && doing !== waitingForUser) this.tick(Date.parse(last.time));
  }

  private tick(since: number): void {
    const waited = Math.floor((Date.now() - since) / 1000);
    fill(this.clock, waited >= patienceSeconds && `${waited} s`);
    this.timer = window.setTimeout(() => this.element.isConnected && this.tick(since), 1000);
  }
}

function activityAfter(event: Event): string | undefined {
  switch (event.type) {
    case "reasoning_delta":
      return "Thinking";
    case "retry":
      return "Waiting to retry";
    case "approval_request":
    case "question":
      return waitingForUser;
    case "compaction_start":
      return "Summarising the conversation";
    case "check_start":
      return `Checking${event.baseline ? " without the changes" : ""}: ${event.command}`;
    default:
      return undefined;
  }
}
