import * as vscode from "vscode";
import type { Daemon } from "../daemon";
import type { Folders } from "../folders";
import { messageOf } from "../notify";
import type { Row, Tree } from "./tree";

const retryMs = 2000;

/**
 * Fills a tree from a long poll of the current daemon.
 * It starts again for each connection, and whenever what `subject` returns changes.
 */
export function poll<R extends Row>(
  folders: Folders,
  tree: Tree<R>,
  run: (daemon: Daemon, token: vscode.CancellationToken) => Promise<void>,
  subject?: (daemon: Daemon) => unknown,
): vscode.Disposable[] {
  let source = new vscode.CancellationTokenSource();
  let polled: unknown[] = [];

  function keepUp(): void {
    const daemon = folders.current;
    const wanted = [daemon?.client, daemon && subject?.(daemon)];
    if (wanted.every((part, i) => part === polled[i])) return;
    polled = wanted;
    source.cancel();
    const { token } = (source = new vscode.CancellationTokenSource());
    tree.show([]);
    if (daemon?.client) persist(daemon, token);
  }

  /** A connection outlives its daemons, and a poll may fail between two. */
  function persist(daemon: Daemon, token: vscode.CancellationToken): void {
    if (token.isCancellationRequested) return;
    run(daemon, token).catch((error: unknown) => {
      if (token.isCancellationRequested) return;
      tree.show([], messageOf(error));
      setTimeout(() => persist(daemon, token), retryMs);
    });
  }

  return [tree.view, folders.onChange(keepUp), new vscode.Disposable(() => source.cancel())];
}
