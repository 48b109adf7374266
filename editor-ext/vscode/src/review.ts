// The commands that decide hunks. A lens or a row passes the hunks that it showed; a key takes them from the editor.

import * as vscode from "vscode";
import { acceptClean } from "../chat/accept";
import { conflictsLeft, count, describeCheck } from "../chat/words";
import { register } from "./commands";
import { fileOf, openDiff } from "./editor/diff";
import { covers, isCurrent, reveal, step } from "./editor/places";
import type { Folders, Hunks, Placed } from "./folders";
import { notify } from "./notify";
import type { Draft, Selection } from "./protocol";
import type { Chat } from "./views/chat";

/** Undefined if the user was asked, and declined. */
type Found = Promise<Hunks | undefined>;
type Act = (hunks: Hunks) => Promise<void>;

export function reviewCommands(folders: Folders, chat: Chat): vscode.Disposable[] {
  function atCursor(): Found {
    const editor = vscode.window.activeTextEditor;
    const { file, conversation } = editor ? fileOf(editor.document.uri) : {};
    // What happens to a whole file shows as a diff, and is not at any line.
    if (file && conversation) {
      const whole = folders
        .marks(file)
        .filter(({ mark }) => mark.conversation === conversation && mark.kind !== "edit");
      return oneOf(byDraft(whole, "Decide these hunks in the file's own editor, or with the buttons in the title."));
    }
    const placed = editor ? folders.marks(editor.document.uri) : [];
    // Lines that count in an older text may put another hunk under the cursor.
    if (editor && !placed.every((one) => isCurrent(one, editor.document))) {
      throw new Error("The hunks are still catching up with your typing. Try again.");
    }
    const here = placed.filter(({ mark }) => editor && covers(mark, editor));
    const drafts = byDraft(here, "There is no hunk at the cursor.");
    return oneOf(drafts.map(({ daemon, marks }) => ({ daemon, marks: marks.slice(0, 1) })));
  }

  /** A button on an editor passes its file. */
  function inFile(uri = vscode.window.activeTextEditor?.document.uri): Found {
    const { file, conversation } = uri ? fileOf(uri) : {};
    const placed = (file ? folders.marks(file) : []).filter(
      ({ mark }) => !conversation || mark.conversation === conversation,
    );
    return oneOf(byDraft(placed, "This file has no pending hunks."));
  }

  /** The chat's draft, if it is in sight or there is no other. Any other has to be picked, even a lone one. */
  async function inDraft(): Found {
    const drafts = byDraft(folders.marks(), "Nothing is pending.");
    const meant = drafts.find(({ daemon, marks: [mark] }) =>
      drafts.length === 1
        ? daemon === folders.current && mark?.conversation === daemon.chat.conversation
        : mark && chat.shows(daemon, mark.conversation),
    );
    return meant ?? pick(drafts);
  }

  const on = (find: (uri?: vscode.Uri) => Found, act: Act) => async (uri?: vscode.Uri) => {
    const hunks = await find(uri);
    if (hunks) await act(hunks);
  };
  const onHunks = (act: Act) => (hunks?: Hunks) => (hunks ? act(hunks) : on(atCursor, act)());
  const lastLanding = (command: string) => async () => (await folders.lastToLand())?.execute(command);

  return register({
    accept: onHunks(accept),
    reject: onHunks(reject),
    rejectWithReason: onHunks(rejectWithReason),
    verify: onHunks(verify),
    keepMine: onHunks(reject),
    takeProposed: onHunks((hunks) => accept(hunks, true)),
    retry: onHunks((hunks) => hunks.daemon.execute("jarvis.retry", selectionOf(hunks))),
    acceptFile: on(inFile, accept),
    rejectFile: on(inFile, reject),
    diffFile: on(inFile, openDiff),
    acceptAll: on(inDraft, accept),
    rejectAll: on(inDraft, reject),
    verifyAll: on(inDraft, verify),
    diff: openDiff,
    reveal,
    next: () => step(folders.marks(), 1),
    previous: () => step(folders.marks(), -1),
    undo: lastLanding("jarvis.undo"),
    redo: lastLanding("jarvis.redo"),
  });
}

/** A request is about one draft. */
function byDraft(placed: Placed[], none: string): Hunks[] {
  if (placed.length === 0) throw new Error(none);
  return [...Map.groupBy(placed, ({ daemon }) => daemon)].flatMap(([daemon, own]) => {
    const marks = own.map(({ mark }) => mark);
    return [...Map.groupBy(marks, (mark) => mark.conversation).values()].map((marks) => ({ daemon, marks }));
  });
}

async function oneOf(drafts: Hunks[]): Found {
  return drafts.length === 1 ? drafts[0] : pick(drafts);
}

async function pick(drafts: Hunks[]): Found {
  const choices = drafts.map((hunks) => {
    const { daemon, marks } = hunks;
    return {
      hunks,
      label: daemon.overview.conversations.find(({ id }) => id === marks[0]?.conversation)?.title ?? "A draft",
      description: `${count(marks.length, "hunk")} in ${daemon.folder.name}`,
      detail: [...new Set(marks.map(({ path }) => path))].join(", "),
    };
  });
  return (await vscode.window.showQuickPick(choices, { placeHolder: "Which draft?" }))?.hunks;
}

function selectionOf({ marks }: Hunks): Selection {
  return { conversation: marks[0]?.conversation, hunks: marks.map((mark) => mark.id) };
}

async function accept({ daemon, marks: all }: Hunks, force = false): Promise<void> {
  const land = async (marks: Hunks["marks"]) =>
    showNotes(await daemon.request("jarvis/draft/accept", { ...selectionOf({ daemon, marks }), force }));
  if (force && all.length > 0) return land(all);
  const left = await acceptClean(all, land);
  if (left > 0) notify("warning", conflictsLeft(left));
}

async function reject(hunks: Hunks, reason?: string): Promise<void> {
  showNotes(await hunks.daemon.request("jarvis/draft/reject", { ...selectionOf(hunks), reason }));
}

async function rejectWithReason(hunks: Hunks): Promise<void> {
  const reason = await vscode.window.showInputBox({ title: "Reject", placeHolder: "Why? Jarvis is told." });
  if (reason !== undefined) await reject(hunks, reason);
}

function showNotes({ notes }: Draft): void {
  if (notes.length > 0) notify("info", notes.join("; "));
}

async function verify(hunks: Hunks): Promise<void> {
  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Jarvis: verifying", cancellable: true },
    (_, token) =>
      hunks.daemon.request("jarvis/draft/verify", selectionOf(hunks), token).catch((error: unknown) => {
        if (!token.isCancellationRequested) throw error;
      }),
  );
  if (result) notify(result.status === "failed" ? "warning" : "info", describeCheck(result).join("; "));
}
