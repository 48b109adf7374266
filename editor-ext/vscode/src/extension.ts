// The extension draws, and the daemon decides. Each part redraws itself from `Folders` whenever that changes.

import * as vscode from "vscode";
import { askCommands } from "./ask";
import { register } from "./commands";
import { reportDiagnostics } from "./diagnostics";
import { serveDiffs } from "./editor/diff";
import { offerLenses } from "./editor/lenses";
import { drawMarks } from "./editor/marks";
import { drawProposals } from "./editor/proposals";
import { feedbackCommands } from "./feedback";
import { Folders } from "./folders";
import { Keys } from "./keys";
import { reviewCommands } from "./review";
import { showChanges } from "./views/changes";
import { Chat } from "./views/chat";
import { showMemory } from "./views/memory";
import { showPlan } from "./views/plan";
import { showStatus } from "./views/status";
import { showTodos } from "./views/todos";
import { announceWaiting } from "./views/waiting";

let stop: (() => Promise<unknown>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Jarvis", { log: true });
  const keys = new Keys(context.secrets);
  const folders = new Folders({ context, keys, log });
  const chat = new Chat(context.extensionUri, folders);
  stop = () => folders.stop();
  context.subscriptions.push(
    log,
    ...folders.watch(),
    ...chat.register(),
    ...announceWaiting(folders, chat),
    ...showChanges(folders),
    ...showPlan(folders),
    ...showTodos(folders),
    ...showMemory(folders),
    ...showStatus(folders),
    ...drawMarks(folders),
    ...drawProposals(folders),
    ...offerLenses(folders),
    ...serveDiffs(folders),
    ...reportDiagnostics(folders),
    ...askCommands(folders),
    ...feedbackCommands(folders),
    ...reviewCommands(folders, chat),
    ...register({
      connectModel: async () => keys.ask(await folders.need().request("jarvis/provider/list", {})),
      restart: () => folders.restart(),
      switchFolder: () => folders.choose(),
      showLog: () => log.show(true),
    }),
  );
}

export async function deactivate(): Promise<void> {
  await stop?.();
}
