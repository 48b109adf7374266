// The extension draws, and the daemon decides. Each part redraws itself from `Folders` whenever that changes.

import { delimiter } from "node:path";
import * as vscode from "vscode";
import { askCommands } from "./ask";
import { register } from "./commands";
import { connectCommands } from "./connect";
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
  // Many a remedy is a jarvis command, and this may be the user's only jarvis. Last on the PATH, it hides no other.
  context.environmentVariableCollection.append("PATH", delimiter + context.asAbsolutePath("out"), {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });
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
    ...connectCommands(folders, keys),
    ...askCommands(folders),
    ...feedbackCommands(folders),
    ...reviewCommands(folders, chat),
    ...register({
      restart: () => folders.restart(),
      switchFolder: () => folders.choose(),
      showLog: () => log.show(true),
    }),
  );
}

export async function deactivate(): Promise<void> {
  await stop?.();
}
