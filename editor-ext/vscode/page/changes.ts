// The draft of the conversation that is shown, for review hunk by hunk.

import type { Chat } from "../chat/chat";
import { revealed } from "../chat/code";
import { button, confirmIn, field, fill, h, ignoreDoubleClicks, keepingFocus, reconcile } from "../chat/dom";
import type { Notice } from "../chat/host";
import { icon, iconButton } from "../chat/icons";
import { Latest } from "../chat/latest";
import { checks, tally } from "../chat/notes";
import type { Part, Session } from "../chat/session";
import { branchLeft, count, describeHunks } from "../chat/words";
import type { Hunk, Mark } from "../src/protocol";
import type { PageHost } from "./host";
import { hunkCard } from "./hunk";
import { Review } from "./review";
import { Refusal } from "./socket";

const steps: Record<string, number> = { j: 1, k: -1 };

export class Changes implements Part {
  readonly element: HTMLElement;
  private readonly session: Session;
  private readonly review: Review;
  private readonly title = h("span", "grow");
  private readonly reversal: HTMLElement;
  private readonly heading: HTMLElement;
  private readonly standing = h("div", "standing");
  private readonly files = h("div", "files");
  private readonly verify = button("Verify", () => this.verifyAll(), { title: "Run the checks on the whole draft" });
  private readonly footer: HTMLElement;
  private readonly elsewhere = h("div", "examples");
  private readonly empty = h(
    "div",
    "empty",
    icon("changes"),
    h("p", "", "A draft waits here, and reaches your files when you accept it."),
    this.elsewhere,
  );
  private readonly loading = new Latest(() => this.load());
  private hunks: Hunk[] = [];
  /** The marks that the hunks were last asked for. */
  private asked = "";

  constructor(
    private readonly chat: Chat,
    private readonly host: PageHost,
    private readonly counted: (n: number) => void,
  ) {
    this.session = chat.session;
    const reason = this.session.keep("rejection", field("Reason for rejecting", "Reason, if you reject"));
    this.review = new Review(this.session, host, reason);
    this.reversal = h(
      "div",
      "row",
      iconButton("rewind", "Undo the last landing", () => this.reverse("undo")),
      iconButton("redo", "Redo the last undo", () => this.reverse("redo")),
    );
    this.heading = h("div", { class: "heading", tabindex: "-1" }, h("div", "row", this.title, this.reversal));
    this.footer = h(
      "footer",
      "actions",
      reason,
      h(
        "div",
        "row",
        this.verify,
        button("Reject all", () => this.review.reject(this.hunks)),
        button("Accept all", () => this.review.accept(this.hunks), "primary"),
      ),
    );
    const scroller = h("div", "scrolls", this.standing, this.files, this.empty);
    this.element = h("div", "changes", this.heading, scroller, this.footer);
    ignoreDoubleClicks(this.element);
    this.files.addEventListener("keydown", (event) => this.step(event));
    this.draw([]);
  }

  has(path: string): boolean {
    return this.hunks.some((hunk) => hunk.path === path);
  }

  reveal(path: string): void {
    this.cards()[this.hunks.findIndex((hunk) => hunk.path === path)]?.focus();
  }

  hear({ kind }: Notice): void {
    if (kind === "connection") this.asked = ""; // a request may have been lost
  }

  update(): void {
    const { current, state, overview, problem } = this.session;
    this.reversal.hidden = !state.conversation;
    const standing = current?.hunks ? [{ check: current.check, branch: current.branch }] : [];
    reconcile(this.standing, standing, ({ check, branch }) =>
      h("div", "", checks(check, this.host), branch?.left && h("p", "note warning", branchLeft(branch.name))),
    );
    const others = overview.conversations.filter(({ id, hunks }) => hunks > 0 && id !== state.conversation);
    reconcile(
      this.elsewhere,
      others.map(({ id, title, hunks }) => ({ id, label: `${count(hunks, "hunk")} in “${title}”` })),
      ({ id, label }) => button(label, () => this.chat.show(id), "option"),
    );
    const wanted = JSON.stringify([state.conversation, this.marks()]);
    if (problem || wanted === this.asked) return;
    this.asked = wanted;
    this.loading.run().catch((error: unknown) => this.session.fail(error));
  }

  private marks(): Mark[] {
    const { overview, state } = this.session;
    return overview.marks.filter(({ conversation }) => conversation === state.conversation);
  }

  private cards(): HTMLElement[] {
    return [...this.files.querySelectorAll<HTMLElement>(".hunk")];
  }

  private async load(): Promise<void> {
    const { conversation } = this.session.state;
    const draft = this.marks().length > 0 ? await this.host.request("jarvis/draft/get", { conversation }) : undefined;
    if (conversation === this.session.state.conversation) this.draw(draft?.hunks ?? []);
  }

  private draw(hunks: Hunk[]): void {
    const focused = document.activeElement;
    const hadFocus = this.element.contains(focused);
    const place = this.cards().findIndex((card) => card.contains(focused));
    const byPath = Map.groupBy(hunks, ({ path }) => path);
    this.hunks = hunks;
    this.counted(hunks.length);
    this.empty.hidden = hunks.length > 0;
    this.footer.hidden = hunks.length === 0;
    this.title.textContent = hunks.length > 0 ? describeHunks(hunks) : "No pending changes";
    keepingFocus(this.files, () => {
      reconcile(this.files, [...byPath.keys()], (path) => this.file(path));
      for (const [i, [path, own]] of [...byPath].entries()) this.fillFile(this.files.children[i], path, own);
    });
    // Once a hunk is decided, the keyboard goes on with the one that has taken its place.
    if (hadFocus && !focused?.checkVisibility()) (this.cards()[place] ?? this.cards().at(-1) ?? this.heading).focus();
  }

  private file(path: string): HTMLElement {
    const own = () => this.hunks.filter((hunk) => hunk.path === path);
    const summary = h(
      "summary",
      "",
      h("span", { class: "grow", title: path }, revealed(path)),
      h("span", "tally"),
      iconButton("cross", `Reject ${path}`, () => this.review.reject(own())),
      iconButton("tick", `Accept ${path}`, () => this.review.accept(own())),
    );
    return h("details", { class: "file", open: "open" }, summary, h("div", "hunks"));
  }

  private fillFile(file: Element | undefined, path: string, hunks: Hunk[]): void {
    const [sums, list] = [file?.querySelector(".tally"), file?.querySelector(".hunks")];
    if (!sums || !list) return;
    const marks = this.marks().filter((mark) => mark.path === path);
    fill(sums, ...tally(marks));
    reconcile(list, hunks, (hunk) => hunkCard(hunk, this.session, this.review));
  }

  private step({ key, target, ctrlKey, metaKey }: KeyboardEvent): void {
    const [step, cards] = [steps[key], this.cards()];
    if (step && !ctrlKey && !metaKey) cards[cards.findIndex((card) => card.contains(target as Node)) + step]?.focus();
  }

  private async verifyAll(): Promise<void> {
    if (this.verify.ariaBusy) return;
    this.verify.ariaBusy = "true";
    this.verify.textContent = "Checking…";
    await this.session.attempt(() => this.review.verify());
    this.verify.ariaBusy = null;
    this.verify.textContent = "Verify";
  }

  /** If the user has changed some of the lines since, the daemon refuses, and can be told to leave those. */
  private reverse(way: "undo" | "redo"): Promise<void> {
    const offerRest = (error: unknown) => {
      if (!(error instanceof Refusal && error.kind === "conflict")) throw error;
      const rest = () => this.session.attempt(() => this.review.reverse(way, true));
      confirmIn(this.heading, [h("pre", "output", error.message)], "Leave those lines, and do the rest", rest);
    };
    return this.session.attempt(() => this.review.reverse(way, false).catch(offerRest));
  }
}
