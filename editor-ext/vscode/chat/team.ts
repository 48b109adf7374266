// What workers do for a call of `team.run` or `team.ask`. Their calls are seen only live, and their messages are stored.

import type { AgentMessage, ToolEnd } from "../src/protocol";
import { output } from "./code";
import { type Child, fill, fold, h } from "./dom";
import { Markdown } from "./markdown";
import type { Session } from "./session";
import { verbOf } from "./verbs";
import { count, dotted } from "./words";

/** Takes the place of a card's arguments and output. */
export interface Delegation {
  readonly element: HTMLElement;
  readonly subject: string;
  progress(lines: string): void;
  hear?(message: AgentMessage): void;
  finish(end: ToolEnd): void;
}

export function delegationOf(tool: string, values: Record<string, unknown>, session: Session): Delegation | undefined {
  if (tool === "team.run" && Array.isArray(values.subtasks)) return new Crew(values.subtasks);
  if (tool === "team.ask") return new Consultation(textIn(values, "question"), session);
  return undefined;
}

/** A model wrote the arguments, so they may have any shape. */
function textIn(values: unknown, key: string): string {
  const value = (values as Record<string, unknown> | null)?.[key];
  return typeof value === "string" ? value : "";
}

/** Picks the calls out of lines of progress. The other lines repeat messages. */
function callsIn(lines: string): { subtask: string; doing: string }[] {
  return [...lines.matchAll(/^(.+?): ([\w-]+\.\S+)(.*)$/gm)].map(([, subtask = "", tool = "", subject = ""]) => ({
    subtask,
    doing: verbOf(tool) + subject,
  }));
}

class Crew implements Delegation {
  readonly element = h("div", "crew");
  readonly subject: string;
  private readonly subtasks: Map<string, Subtask>;

  constructor(planned: unknown[]) {
    this.subtasks = new Map(planned.map((values) => [textIn(values, "id"), new Subtask(values)]));
    this.subject = count(planned.length, "subtask");
    fill(this.element, ...[...this.subtasks.values()].map(({ element }) => element));
  }

  progress(lines: string): void {
    for (const { subtask, doing } of callsIn(lines)) this.subtasks.get(subtask)?.say(doing);
  }

  hear(message: AgentMessage): void {
    this.subtasks.get(message.subtask)?.hear(message);
  }

  finish({ error, content }: ToolEnd): void {
    const subtasks = [...this.subtasks.values()];
    for (const subtask of subtasks) subtask.stop(error);
    if (!error) return;
    // A plan that was refused has only its fault to show.
    if (!subtasks.some(({ begun }) => begun)) fill(this.element, output(content));
    else this.element.append(fold("", [h("span", "grow", "What the orchestrator was told")], () => [output(content)]));
  }
}

const headings: Record<string, string> = {
  assigned: "Task",
  reported: "Report",
  sent_back: "Sent back by the inspector",
  joined: "Joined the draft",
  given_up: "Given up",
};

/** One worker's line, which unfolds to its messages. */
class Subtask {
  readonly element: HTMLElement;
  private readonly state = h("span", "state", "Waiting");
  private readonly messages = h("dl", "labelled-lines");
  private last: string | undefined;
  private returns = 0;

  constructor(values: unknown) {
    const name = h("span", "grow", h("span", "tag", textIn(values, "role")), " ", textIn(values, "title"));
    this.element = fold("subtask", [h("span", "who", name, this.state)], () => [this.messages]);
    this.messages.append(...entry("assigned", textIn(values, "task")));
  }

  get begun(): boolean {
    return this.last !== undefined;
  }

  say(text: string, tone = ""): void {
    this.state.textContent = this.state.title = text;
    this.state.className = `state ${tone}`;
  }

  hear({ kind, payload: { text, files = [], reasons = [] } }: AgentMessage): void {
    this.last = kind;
    if (kind === "sent_back") this.returns++;
    const returned = this.returns > 0 && `sent back ${this.returns === 1 ? "once" : `${this.returns} times`}`;
    if (kind === "assigned") this.say("Working");
    else if (kind === "reported") this.say("Being inspected");
    else if (kind === "sent_back") this.say(`Sent back: ${reasons[0] ?? ""}`, "warning");
    else if (kind === "joined") this.say(dotted("Joined", files.join(", "), returned));
    else if (kind === "given_up") this.say(`Given up: ${reasons[0] ?? ""}`, "bad");
    if (kind !== "assigned") this.messages.append(...entry(kind, [text, ...reasons].filter(Boolean).join("\n")));
  }

  stop(failed: boolean): void {
    // A run that resumes another passes over what has finished.
    if (!this.last) this.say(failed ? "Not run this time" : "Finished earlier");
    else if (this.last !== "joined" && this.last !== "given_up") this.say("Stopped");
  }
}

function entry(kind: string, text: string): HTMLElement[] {
  return [h("dt", "", headings[kind] ?? kind), h("dd", "", text)];
}

class Consultation implements Delegation {
  readonly element: HTMLElement;
  private readonly outcome = h("div", "");

  constructor(
    readonly subject: string,
    private readonly session: Session,
  ) {
    this.element = h("div", "consultation", h("p", "faint", subject), this.outcome);
  }

  progress(lines: string): void {
    for (const { doing } of callsIn(lines)) fill(this.outcome, h("p", "state", doing));
  }

  finish({ error, content }: ToolEnd): void {
    fill(this.outcome, error ? h("p", "bad", content) : this.answer(content));
  }

  private answer(content: string): Child {
    const answer = new Markdown(this.session);
    answer.write(content);
    return answer.element;
  }
}
