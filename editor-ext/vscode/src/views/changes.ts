import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { count, describeCheck, verdictOf } from "../../chat/words";
import type { Daemon } from "../daemon";
import { textOf } from "../editor/runs";
import type { Folders, Hunks } from "../folders";
import type { CheckResult, Conversation, Mark } from "../protocol";
import { icon, statusIcon, Tree, type Row } from "./tree";

/** A row is also the argument of its buttons' commands. */
type Change = Row & Hunks;

/** The Changes view: every folder's drafts, their files and their hunks. */
export function showChanges(folders: Folders): vscode.Disposable[] {
  const tree = new Tree<Change>("jarvis.changes");
  let drawn = "";

  function draw(): void {
    // Each keystroke in a file changes its marks' version, which no row shows.
    const state = JSON.stringify(
      folders.daemons.map(({ folder, overview }) => [folder.uri.path, overview]),
      (key, value: unknown) => (key === "version" ? undefined : value),
    );
    if (state === drawn) return;
    drawn = state;
    const drafts = folders.daemons.flatMap((daemon) =>
      daemon.overview.conversations.map((conversation) => draftRow(daemon, conversation)),
    );
    const pending = folders.marks().length;
    tree.show(drafts.filter(({ marks }) => marks.length > 0));
    tree.view.badge = { value: pending, tooltip: `${count(pending, "hunk")} to review` };
  }

  return [tree.view, folders.onChange(draw)];
}

function draftRow(daemon: Daemon, { id, title, check, branch }: Conversation): Change {
  const marks = daemon.overview.marks.filter((mark) => mark.conversation === id);
  const files = [...Map.groupBy(marks, (mark) => mark.path)].map(([path, marks]) =>
    fileRow(id, path, { daemon, marks }),
  );
  return {
    daemon,
    marks,
    id,
    label: title,
    description: branch?.left ? `drafted on branch ${branch.name}` : undefined,
    contextValue: "draft",
    children: [checkRow(check, { daemon, marks }), ...files],
  };
}

function checkRow(check: CheckResult, hunks: Hunks): Change {
  return {
    ...hunks,
    label: verdictOf(check),
    description: check.note ?? check.checks.map(({ command }) => command).join(", "),
    tooltip: describeCheck(check).join("\n"),
    iconPath: statusIcon(check.status),
    contextValue: "check",
  };
}

function fileRow(conversation: string, path: string, hunks: Hunks): Change {
  const total = (side: "added" | "removed") => hunks.marks.reduce((sum, mark) => sum + mark[side], 0);
  const folder = dirname(path) === "." ? "" : `${dirname(path)}  `;
  return {
    ...hunks,
    id: `${conversation}/${path}`,
    label: basename(path),
    description: `${folder}+${total("added")} −${total("removed")}`,
    tooltip: path,
    resourceUri: vscode.Uri.joinPath(hunks.daemon.folder.uri, path),
    iconPath: vscode.ThemeIcon.File,
    contextValue: "file",
    command: { title: "Show the Diff", command: "jarvis.diff", arguments: [hunks] },
    children: hunks.marks.map((mark) => hunkRow(hunks.daemon, mark)),
  };
}

function hunkRow(daemon: Daemon, mark: Mark): Change {
  const hunks = { daemon, marks: [mark] };
  return {
    ...hunks,
    id: `${mark.conversation}:${mark.id}`,
    label: mark.kind === "edit" ? `Line ${mark.line}` : mark.title,
    description:
      mark.kind === "edit" &&
      textOf(mark.added > 0 ? mark.new : mark.old)
        .trim()
        .split("\n", 1)
        .join(),
    tooltip: mark.title,
    iconPath: iconOf(mark),
    contextValue: mark.conflict ? "conflict" : "hunk",
    command: { title: "Go to the Hunk", command: "jarvis.reveal", arguments: [hunks] },
  };
}

function iconOf({ conflict, added, removed }: Mark): vscode.ThemeIcon {
  if (conflict) return icon("warning", "list.warningForeground");
  if (added > 0 && removed === 0) return icon("diff-added", "charts.green");
  if (removed > 0 && added === 0) return icon("diff-removed", "charts.red");
  return icon("diff-modified", "charts.blue");
}
