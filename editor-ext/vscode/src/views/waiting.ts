import * as vscode from "vscode";
import { register } from "../commands";
import type { Folders } from "../folders";
import type { Chat } from "./chat";

/** The conversations that cannot go on until the user answers. */
export function waiting(folders: Folders) {
  return folders.daemons.flatMap((daemon) =>
    daemon.overview.conversations
      .filter(({ approval, question }) => approval ?? question)
      .map(({ id }) => ({ daemon, conversation: id })),
  );
}

/** Points to an approval or a question whose card is out of sight. */
export function announceWaiting(folders: Folders, chat: Chat): vscode.Disposable[] {
  let withdraw: (() => void) | undefined;
  const unseen = () => waiting(folders).find(({ daemon, conversation }) => !chat.shows(daemon, conversation));

  function update(): void {
    if (!unseen()) {
      withdraw?.();
      withdraw = undefined;
    } else if (!withdraw) {
      // Progress is the one kind of notification that can be taken back.
      const title = "Jarvis is waiting for your answer. [Show](command:jarvis.showWaiting)";
      const answered = new Promise<void>((resolve) => (withdraw = resolve));
      void vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () => answered);
    }
  }

  return [
    folders.onChange(update),
    chat.onDidChangeVisibility(update),
    ...register({
      showWaiting: async () => {
        const first = unseen();
        if (first) folders.follow(first.daemon, { conversation: first.conversation, after: 0 });
        await chat.open("focus");
      },
    }),
  ];
}
