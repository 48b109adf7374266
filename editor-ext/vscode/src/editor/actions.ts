// VS Code drops an action's arguments when it next asks for actions, as it does for each new diagnostic, even
// while the action is in an open menu. So each action gets a command of its own, which needs no arguments.

import type * as vscode from "vscode";
import { register } from "../commands";

export type Execute = (command: string, argument?: object) => Promise<void>;

const actionsKept = 256;
const kept: vscode.Disposable[] = [];
let offered = 0;

/** Makes a code action run its command in the daemon that offered it. */
export function routed(action: vscode.Command | vscode.CodeAction, execute: Execute): typeof action {
  if (typeof action.command !== "object") return action;
  const { title, command } = action.command;
  const argument = action.command.arguments?.[0] as object | undefined;
  const name = `action.${++offered}`;
  kept.push(...register({ [name]: () => execute(command, argument) }));
  if (kept.length > actionsKept) kept.shift()?.dispose();
  action.command = { title, command: `jarvis.${name}` };
  return action;
}
