import * as vscode from "vscode";
import { messageOf, notify } from "./notify";

type Handler = (...args: never[]) => unknown;

/** Registers each handler as `jarvis.<name>`. */
export function register(handlers: Record<string, Handler>): vscode.Disposable[] {
  return Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`jarvis.${name}`, (...args: never[]) => attempt(() => handler(...args))),
  );
}

/** Does what the user asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    notify("error", messageOf(error));
  }
}

/** Sets `jarvis.<name>` for the `when` clauses in package.json. */
export function setContext(name: string, value: unknown): void {
  void vscode.commands.executeCommand("setContext", `jarvis.${name}`, value);
}
