import type * as vscode from "vscode";
import { spaced } from "../../chat/words";
import { isVerdict, nest, type Step } from "../../chat/nest";
import type { Daemon } from "../daemon";
import type { Folders } from "../folders";
import type { PlanItem } from "../protocol";
import { poll } from "./poll";
import { icon, statusIcon, Tree, type Row } from "./tree";

/** The Plan view: the steps of the conversation that the chat shows. */
export function showPlan(folders: Folders): vscode.Disposable[] {
  const tree = new Tree("jarvis.plan");

  async function follow(daemon: Daemon, token: vscode.CancellationToken): Promise<void> {
    const { conversation } = daemon.chat;
    // A rewind brings an earlier plan back.
    let plans: { seq: number; items: PlanItem[] }[] = [];
    for (let after = 0; conversation;) {
      const events = await daemon.request("jarvis/events/read", { conversation, after }, token);
      if (token.isCancellationRequested) return;
      const [shown, fresh] = [plans.at(-1), after === 0];
      for (const event of events) {
        if (event.type === "plan_update") plans.push(event);
        if (event.type === "rewind") plans = plans.filter(({ seq }) => seq < event.to);
        after = event.seq;
      }
      if (plans.at(-1) !== shown || fresh) tree.show(nest(plans.at(-1)?.items ?? []).map(rowOf));
    }
  }

  return poll(folders, tree, follow, (daemon) => daemon.chat.conversation);
}

function rowOf(step: Step): Row {
  const { title, status, agent, steps } = step;
  return {
    label: title,
    description: agent,
    iconPath: isVerdict(step) ? icon("search") : statusIcon(status),
    tooltip: `${agent ? `${agent}: ` : ""}${title} (${spaced(status)})`,
    children: steps.length > 0 ? steps.map(rowOf) : undefined,
  };
}
