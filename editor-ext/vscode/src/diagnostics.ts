import * as vscode from "vscode";
import type { Client } from "./client";
import type { Folders } from "./folders";
import type { Diagnostics } from "./protocol";

// Language servers report after each keystroke. Later reports do not put the wait off.
const gatherMs = 300;

/** Tells each daemon what other extensions report in its files, so that the model can read it. */
export function reportDiagnostics(folders: Folders): vscode.Disposable[] {
  const changed = new Map<string, vscode.Uri>();
  const greeted = new WeakSet<Client>();
  let timer: NodeJS.Timeout | undefined;

  function gather(uris: readonly vscode.Uri[]): void {
    for (const uri of uris) changed.set(uri.toString(), uri);
    timer ??= setTimeout(send, gatherMs);
  }

  function send(): void {
    for (const uri of changed.values()) folders.of(uri)?.client?.tell("jarvis/diagnostics/report", reportOf(uri));
    changed.clear();
    timer = undefined;
  }

  function greet(): void {
    for (const { client } of folders.daemons) {
      if (!client || greeted.has(client)) continue;
      greeted.add(client);
      gather(vscode.languages.getDiagnostics().map(([uri]) => uri));
    }
  }

  return [
    vscode.languages.onDidChangeDiagnostics(({ uris }) => gather(uris)),
    folders.onChange(greet),
    new vscode.Disposable(() => clearTimeout(timer)),
  ];
}

function reportOf(uri: vscode.Uri): Diagnostics {
  const diagnostics = vscode.languages
    .getDiagnostics(uri)
    .filter(({ source }) => source !== "jarvis")
    .map(({ range, severity, message, source }) => ({
      line: range.start.line + 1,
      severity: severity + 1,
      message,
      source,
    }));
  return { uri: uri.toString(), diagnostics };
}
