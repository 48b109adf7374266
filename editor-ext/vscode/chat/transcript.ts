// Draws one conversation's events, in order and once each.

import type { Event, Markup, PlanItem, Usage } from "../src/protocol";
import { Activity } from "./activity";
import type { Composer } from "./composer";
import { button, h } from "./dom";
import { Entries } from "./entries";
import type { Reader } from "./follow";
import { checks, compaction, draftUpdate, note } from "./notes";
import { plan } from "./plan";
import { prompt, said } from "./prompt";
import { Rating } from "./rating";
import { recalled } from "./recalled";
import { Reply } from "./reply";
import type { Session } from "./session";
import { ToolCard } from "./tool";
import { Total } from "./total";
import { dotted, seconds, spent } from "./words";

const outcomes: Record<string, string> = {
  cancelled: "Stopped",
  step_limit: "Reached the step limit",
  repeating: "Stopped, since the model was repeating itself",
};
const offers: Record<string, string> = { go_on: "Go on", carry_out: "Carry out the plan" };

/** These have events of their own, so a card is drawn only if they fail. */
const unannounced = new Set(["plan.update", "user.ask"]);

/** These come from workers or from learning, at any time, and say nothing of what the turn is doing. */
const asides = new Set(["agent_message", "feedback", "plan_update", "reflection", "tool_progress", "usage"]);

/** After these, Jarvis may have learnt something. */
const teaching = new Set(["draft_update", "feedback", "rewind"]);

export class Transcript implements Reader {
  private readonly entries = new Entries();
  private readonly activity = new Activity();
  private readonly total = new Total();
  readonly element = h("div", "", this.entries.element, this.activity.element, this.total.element);
  seq = 0;
  private readonly calls = new Map<string, ToolCard>();
  /** The replies that are about to be drawn, parsed. */
  private readonly trees = new WeakMap<Event, Markup>();
  private plans: { seq: number; items: PlanItem[] }[] = [];
  private reply: Reply | undefined;
  private turn: { model: string; usage: Usage[]; plan?: HTMLElement; learns?: boolean } | undefined;
  /** By the number of their prompts. */
  private readonly ratings = new Map<number, Rating>();
  /** That of the latest task, which a turn that resumes it shares. */
  private rating: Rating | undefined;
  private offer: HTMLElement | undefined;

  constructor(
    readonly conversation: string,
    private readonly session: Session,
    private readonly composer: Composer,
  ) {}

  get plan(): PlanItem[] | undefined {
    return this.plans.at(-1)?.items;
  }

  async prepare(events: Event[]): Promise<void> {
    const parse = async (event: Event) => {
      if (event.type !== "assistant_message" || !event.content) return;
      this.trees.set(event, await this.session.parser.parse(event.content));
    };
    await Promise.all(events.map(parse));
  }

  draw(events: Event[]): void {
    const { plan } = this;
    for (const event of events) {
      this.seq = event.seq;
      this.drawOne(event);
    }
    const last = events.findLast(({ type }) => !asides.has(type));
    if (last) this.activity.show(last, this.turn !== undefined);
    this.total.show(!this.turn);
    if (events.some(({ type }) => teaching.has(type))) this.session.relearn();
    else if (this.plan !== plan) this.session.changed();
  }

  private drawOne(event: Event): void {
    const { host } = this.session;
    switch (event.type) {
      case "user_message":
        this.offer?.remove();
        this.turn = { model: event.model, usage: [] };
        if (!event.resumes || !this.rating) this.rating = new Rating(this.session, this.conversation, event.seq);
        this.ratings.set(this.rating.turn, this.rating);
        this.add(prompt(event, this.session, this.composer));
        break;
      case "steer":
        this.add(said(event.content, event.images, "Steered"));
        break;
      case "delta":
        this.replying().say(event.content);
        break;
      case "reasoning_delta":
        this.replying().think(event.content);
        break;
      case "assistant_message":
        if (event.content || event.reasoning) this.replying().finish(this.trees.get(event), event.reasoning ?? "");
        else this.reply?.element.remove();
        this.reply = undefined;
        break;
      case "retry":
        this.reply?.element.remove();
        this.reply = undefined;
        this.add(
          note(`Retry ${event.attempt} of ${event.of} in ${seconds(event.wait_ms)}: ${event.message}`, "warning"),
        );
        break;
      case "tool_start": {
        const card = new ToolCard(event, this.session);
        this.calls.set(event.id, card);
        if (!unannounced.has(event.name)) this.add(card.element);
        break;
      }
      case "tool_progress":
        this.calls.get(event.id)?.progress(event.content);
        break;
      case "tool_end": {
        const card = this.calls.get(event.id);
        this.calls.delete(event.id);
        card?.finish(event);
        if (card && event.error && !card.element.parentNode) this.add(card.element);
        break;
      }
      case "agent_message":
        for (const card of this.calls.values()) card.delegation?.hear?.(event);
        break;
      case "recalled":
        this.add(recalled(event));
        break;
      case "reflection":
        if (this.turn) this.turn.learns = true;
        break;
      case "feedback":
        this.ratings.get(event.turn)?.show(event);
        break;
      case "question":
        this.add(note(event.question, "asked"));
        break;
      case "answer":
        this.add(said(event.content, [], "Answered"));
        break;
      case "plan_update":
        this.plans.push(event);
        this.turn?.plan?.remove();
        if (this.turn) this.turn.plan = this.add(plan(event.items));
        break;
      case "check_result":
        this.add(checks(event, host));
        break;
      case "compaction":
        this.add(compaction(event));
        break;
      case "draft_update":
        if (event.cause !== "proposed") this.add(draftUpdate(event));
        break;
      case "usage":
        this.total.add(event);
        if (!event.for) this.turn?.usage.push(event);
        break;
      case "done":
        this.end(outcomes[event.outcome], event.offer);
        break;
      case "error":
        this.add(h("p", "banner failed", event.message));
        this.end(undefined, event.unfit ? undefined : "go_on");
        break;
      case "rewind":
        this.entries.removeFrom(event.to);
        this.plans = this.plans.filter(({ seq }) => seq < event.to);
        if (this.rating && this.rating.turn >= event.to) this.rating = undefined;
        break;
      default: // the rest is for the model, is shown by the overview, or is of a later version
    }
  }

  private add(entry: HTMLElement): HTMLElement {
    this.entries.add(entry, this.seq);
    return entry;
  }

  private replying(): Reply {
    if (!this.reply) {
      this.reply = new Reply(this.session);
      this.add(this.reply.element);
    }
    return this.reply;
  }

  private end(outcome: string | undefined, offer = ""): void {
    const label = offers[offer];
    this.offer = label ? button(label, () => this.composer.takeOffer(offer), "primary") : undefined;
    const facts = h("span", "faint", dotted(outcome, this.turn?.model, spent(this.turn?.usage ?? [])));
    this.add(h("div", "ending", this.offer, this.turn?.learns && this.rating ? this.rating.beside(facts) : facts));
    this.total.countTurn();
    this.turn = this.reply = undefined;
  }
}
