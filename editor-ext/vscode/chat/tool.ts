// A tool call: one line, which unfolds to what went in and what came out.

import type { Call, ToolEnd } from "../src/protocol";
import { codeBlock, languageOf, output } from "./code";
import { diff } from "./diff";
import { button, type Child, fill, h } from "./dom";
import type { Host } from "./host";
import { icon } from "./icons";
import type { Session } from "./session";
import { type Delegation, delegationOf } from "./team";
import { verbOf } from "./verbs";
import { seconds } from "./words";

// Of live output only the end is kept. The result, which takes its place, has the start too.
const maxLive = 16_000;

export function fileLink(host: Host, path: string, line?: number): HTMLElement {
  return button(line ? `${path}:${line}` : path, () => host.wish({ kind: "openFile", path, line }), {
    class: "link path",
    title: path,
  });
}

export class ToolCard {
  readonly element: HTMLDetailsElement;
  readonly delegation: Delegation | undefined;
  private readonly mark = h("span", "mark", icon("spinner", "running"));
  private readonly duration = h("span", "faint");
  private readonly body = h("div", "body");
  private readonly values: Record<string, unknown>;
  private printed = "";
  /** The user has folded or unfolded it, so it no longer does so by itself. */
  private handled = false;

  constructor(
    private readonly call: Call,
    private readonly session: Session,
  ) {
    this.values = { ...(typeof call.arguments === "object" ? call.arguments : { arguments: call.arguments }) };
    this.delegation = delegationOf(call.name, this.values, session);
    const summary = h(
      "summary",
      "",
      this.mark,
      h("span", "verb", verbOf(call.name)),
      h("span", "subject", this.delegation?.subject ?? this.subject(session.host)),
      this.duration,
    );
    this.element = h("details", "tool", summary, this.body);
    summary.addEventListener("click", (event) => (this.handled ||= !event.defaultPrevented));
    this.element.addEventListener("toggle", () => this.drawBody());
    // Workers' calls are not stored, so after a reload none might come to unfold it.
    if (this.delegation) this.show(true);
  }

  progress(piece: string): void {
    this.delegation?.progress(piece);
    this.printed = (this.printed + piece).slice(-maxLive);
    this.element.classList.add("live");
    this.show(true);
  }

  finish(end: ToolEnd): void {
    this.printed = end.content;
    this.element.className = end.error ? "tool failed" : "tool";
    fill(this.mark, end.error ? icon("cross", "failed") : icon("tick", "done"));
    fill(this.duration, end.duration_ms >= 1000 && seconds(end.duration_ms));
    this.delegation?.finish(end);
    this.show(end.error || this.call.name === "team.run");
  }

  private show(open: boolean): void {
    if (!this.handled) this.element.open = open;
    this.drawBody();
  }

  private drawBody(): void {
    if (!this.element.open) return;
    if (!this.body.firstChild) fill(this.body, this.delegation?.element ?? this.input(), h("div", "result"));
    if (this.delegation) return;
    this.body.lastElementChild?.replaceChildren(...(this.printed ? [output(this.printed)] : []));
  }

  private text(key: string): string {
    const value = this.values[key];
    return typeof value === "string" ? value : "";
  }

  private subject(host: Host): Child {
    const words = [
      "command",
      "pattern",
      "name",
      "query",
      "task",
      "url",
      "action",
      "revision",
      "title",
      "question",
      "subject",
      "arguments",
    ]
      .map((key) => this.text(key))
      .find(Boolean);
    const path = this.text("path") || /^\+\+\+ b\/(.+)$/m.exec(this.text("diff"))?.[1];
    if (words || !path || this.call.name === "fs.list") return words ?? path;
    return fileLink(host, path, Number(this.values.offset) || undefined);
  }

  private input(): Child {
    const { parser } = this.session;
    const signed = (sign: string, key: string) =>
      this.text(key).replace(/.*\n|.+/g, (line) => `${sign}${line.replace(/\n$/, "")}\n`);
    switch (this.call.name) {
      case "fs.edit":
        return diff(signed("-", "old_string") + signed("+", "new_string"), parser, { path: this.text("path") });
      case "fs.patch":
        return diff(this.text("diff"), parser);
      case "fs.write":
        return codeBlock(this.text("content"), languageOf(this.text("path")), parser);
      case "shell.exec":
        return codeBlock(this.text("command"), "bash", parser);
      default: // a single argument is the subject
        return Object.keys(this.values).length > 1 && h("pre", "output faint", JSON.stringify(this.values));
    }
  }
}
