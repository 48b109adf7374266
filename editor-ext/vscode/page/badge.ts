// Which workspace this is, and how git sees it. It also names the browser's tab.

import { h, reconcile } from "../chat/dom";
import type { Notice } from "../chat/host";
import { icon } from "../chat/icons";
import { Latest } from "../chat/latest";
import type { Part, Session } from "../chat/session";
import type { Workspace } from "../src/protocol";

// The daemon announces neither a commit nor a switch of branch, so a page that is in sight asks.
const refreshMs = 4000;
// Each answer costs a `git status`, and a busy turn changes the overview many times a second.
const restMs = 500;

export function nameOf(root: string): string {
  return root.split("/").findLast(Boolean) ?? root;
}

export class Badge implements Part {
  readonly element = h("div", { class: "badge", role: "status", "aria-label": "Workspace" });
  private workspace: Workspace | undefined;
  private readonly reading = new Latest(() => this.read());

  constructor(private readonly session: Session) {
    setInterval(() => this.refresh(), refreshMs);
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  hear({ kind }: Notice): void {
    if (kind === "overview") this.refresh();
  }

  update(): void {
    const { workspace, session } = this;
    reconcile(this.element, workspace ? [workspace] : [], draw);
    this.element.classList.toggle("unsure", Boolean(session.problem));
    const waits = session.overview.conversations.some(({ approval, question }) => approval ?? question);
    document.title = `${waits ? "Waiting for you · " : ""}${workspace ? `${nameOf(workspace.root)} · ` : ""}Jarvis`;
  }

  private refresh(): void {
    if (document.hidden || this.session.problem) return;
    this.reading.run().catch(() => this.element.classList.add("unsure"));
  }

  private async read(): Promise<void> {
    const { root, vcs, branch, head, dirty } = await this.session.host.request("jarvis/daemon/status", {});
    this.workspace = { root, vcs, branch, head, dirty };
    this.update();
    await new Promise((resolve) => setTimeout(resolve, restMs));
  }
}

function draw({ root, vcs, branch, head, dirty }: Workspace): HTMLElement {
  const state = dirty ? "The work tree has uncommitted changes" : "The work tree has no uncommitted changes";
  return h(
    "div",
    "row",
    h("strong", { title: root }, nameOf(root)),
    h("span", "root faint", root),
    vcs === "none"
      ? h("span", "pill", "no git")
      : h("span", { class: "pill", title: head }, icon("branch", "Branch"), h("span", "", branch || head.slice(0, 7))),
    vcs !== "none" &&
      h("span", { class: dirty ? "pill dirty" : "pill clean", title: state }, dirty ? "dirty" : "clean"),
  );
}
