import * as vscode from "vscode";
import { count } from "../../chat/words";
import { setContext } from "../commands";
import type { Folders } from "../folders";
import { waiting } from "./waiting";

interface Look {
  text: string;
  tooltip: string;
  command: string;
  urgent?: boolean;
}

/** The status bar item. It shows what most needs the user, and a click leads there. */
export function showStatus(folders: Folders): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("jarvis.status", vscode.StatusBarAlignment.Right);
  item.name = "Jarvis";

  function draw(): void {
    const { urgent, ...look } = lookOf(folders);
    Object.assign(item, look).backgroundColor = urgent
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    setContext("down", folders.current?.problem !== undefined);
    setContext("hasModel", folders.current?.client !== undefined && !folders.current.lacksModel);
  }

  draw();
  item.show();
  return [item, folders.onChange(draw)];
}

function lookOf(folders: Folders): Look {
  const { current, daemons } = folders;
  const chat = "jarvis.openChat";
  const problem = daemons.find((daemon) => daemon.problem)?.problem;
  const pending = folders.marks().length;
  if (!current) return { text: "$(circle-slash) Jarvis", tooltip: folders.problem ?? "", command: chat };
  if (problem) return { text: "$(error) Jarvis: stopped", tooltip: problem, command: "jarvis.restart", urgent: true };
  if (!current.client)
    return { text: "$(loading~spin) Jarvis: starting", tooltip: "Show the log", command: "jarvis.showLog" };
  if (waiting(folders).length > 0) {
    return {
      text: "$(bell-dot) Jarvis: waiting for you",
      tooltip: "Show what it asks",
      command: "jarvis.showWaiting",
      urgent: true,
    };
  }
  if (daemons.some(({ overview }) => overview.conversations.some(({ running }) => running))) {
    return { text: "$(loading~spin) Jarvis: working", tooltip: "Open the chat", command: chat };
  }
  if (pending > 0) {
    return {
      text: `$(diff) Jarvis: ${count(pending, "hunk")}`,
      tooltip: "Review the changes",
      command: "jarvis.changes.focus",
    };
  }
  if (current.lacksModel)
    return { text: "$(key) Jarvis: no model", tooltip: "Connect a model", command: "jarvis.connectModel" };
  return { text: "$(sparkle) Jarvis", tooltip: "Open the chat", command: chat };
}
