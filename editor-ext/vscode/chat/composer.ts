// Where the user writes. A prompt stays here until the daemon has taken it, so a refusal loses nothing.

import type { Image } from "../src/protocol";
import { Attachments, readImage } from "./attachments";
import { button, h, onKey } from "./dom";
import type { Notice } from "./host";
import { iconButton } from "./icons";
import { mentions } from "./mentions";
import { modelPicker, modePicker } from "./pickers";
import { Receipt } from "./receipt";
import type { Part, Session } from "./session";
import { Toggle } from "./toggle";

export class Composer implements Part {
  readonly element: HTMLElement;
  readonly box = h("textarea", { "aria-label": "Prompt", rows: "2" });
  readonly attachments = new Attachments(this.box);
  private readonly plan: Toggle;
  private readonly team: Toggle;
  private readonly steer = button("Steer", () => this.submit(true), {
    title: "Give this to the running turn at its next step (Ctrl+Enter)",
  });
  private readonly stop = iconButton("stop", "Stop", () => this.cancel(), "");
  private readonly send = iconButton("up", "Send", () => this.submit(false), "primary");
  private readonly pickers: Part[];
  private readonly receipt: Receipt;
  private sending = false;

  constructor(
    private readonly session: Session,
    private readonly sent: () => void,
  ) {
    this.receipt = new Receipt(session.host);
    this.plan = new Toggle(session.host, "planning", "Plan", {
      "aria-label": "Plan only",
      title: "Plan only: change nothing",
    });
    this.team = new Toggle(session.host, "team", "Team", {
      title: "Split the task among workers. It takes more requests, so it is for work with several parts.",
    });
    this.pickers = [modelPicker(session), modePicker(session)];
    const controls = h(
      "div",
      "controls",
      ...this.pickers.map(({ element }) => element),
      this.plan.element,
      this.team.element,
      h("div", "row sending", this.steer, this.stop, this.send),
    );
    // The menu of mentions must hear Enter first.
    this.element = h(
      "div",
      "composer",
      h("div", "popup", mentions(this.box, session.host)),
      this.attachments.element,
      this.box,
      controls,
    );
    onKey(this.box, "Enter", (event) => this.submit(event.ctrlKey || event.metaKey));
    this.box.addEventListener("input", () => this.update());
    this.box.addEventListener("paste", (event) => this.attach(event, event.clipboardData));
    this.element.addEventListener("dragover", (event) => event.preventDefault());
    this.element.addEventListener("drop", (event) => this.attach(event, event.dataTransfer));
    this.box.value = session.host.unsent ?? "";
  }

  hear(notice: Notice): void {
    if (notice.kind === "connection" && !notice.problem) void this.settle();
  }

  update(): void {
    this.session.host.unsent = this.box.value;
    const running = this.session.current?.running ?? false;
    const blank = this.box.value.trim() === "";
    this.box.placeholder = running ? "Queue another prompt" : "Ask, or describe a change. @ adds a file.";
    this.send.disabled = blank || this.sending;
    this.send.title = running ? "Queue for after this turn (Enter)" : "Send (Enter)";
    this.steer.hidden = !running || blank;
    this.stop.hidden = !running;
    for (const picker of this.pickers) picker.update();
  }

  /** Puts a prompt in the box, above whatever is being written. */
  restore(text: string, images: Image[] = []): void {
    this.box.value = [text, this.box.value].filter(Boolean).join("\n\n");
    this.attachments.add(images);
    this.box.focus();
    this.update();
  }

  takeOffer(offer: string): Promise<void> {
    if (offer === "carry_out") this.plan.on = false;
    this.box.focus();
    return this.session.goOn();
  }

  private async submit(steer: boolean): Promise<void> {
    if (this.send.disabled) return;
    const prompt = this.box.value;
    const { focus, images } = this.attachments;
    const { state } = this.session;
    const [plan, team] = [this.plan.on, this.team.on];
    this.box.focus();
    this.sending = true;
    await this.session.attempt(async () => {
      if (await this.settle()) return;
      await this.receipt.expect(prompt, state.conversation);
      await this.session.start({ prompt, focus, images, plan, team, steer, queue: !steer }, state);
      this.receipt.clear();
      this.erase(prompt);
      this.attachments.remove(images);
      if (this.attachments.focus === focus) this.attachments.select();
      this.sent();
    });
    this.sending = false;
    this.update();
  }

  /** Takes a prompt out of the box if it arrived after all, so that it is not sent again. Says whether it did. */
  private async settle(): Promise<boolean> {
    const arrived = await this.receipt.claim();
    if (!arrived || !this.erase(arrived.prompt)) return false;
    if (!this.box.value) this.attachments.remove(this.attachments.images);
    this.session.say("");
    this.session.choose({ conversation: arrived.conversation });
    return true;
  }

  /** Leaves what was typed after the prompt. Says whether the box still had it. */
  private erase(prompt: string): boolean {
    const had = this.box.value.startsWith(prompt);
    if (had) this.box.value = this.box.value.slice(prompt.length);
    return had;
  }

  private cancel(): Promise<void> {
    this.box.focus();
    return this.session.attempt(() =>
      this.session.host.request("jarvis/turn/cancel", { conversation: this.session.state.conversation }),
    );
  }

  private attach(event: Event, transfer: DataTransfer | null): void {
    const files = [...(transfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void this.session.attempt(async () => {
      const other = files.find(({ type }) => !type.startsWith("image/"));
      if (other) throw new Error(`${other.name} is not an image. Name a file of the workspace with @.`);
      this.attachments.add(await Promise.all(files.map(readImage)));
    });
  }
}
