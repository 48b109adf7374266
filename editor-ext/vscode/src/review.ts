// The commands that decide hunks. A lens or a row passes the hunks that it showed; a key takes them from the editor.

import * as vscode from "vscode";
import { register } from "./commands";
import { fileOf, openDiff } from "./editor/diff";
import { covers, reveal, step } from "./editor/places";
import type { Folders, Hunks, Placed } from "./folders";
import { notify } from "./notify";
import type { Draft, Selection } from "./protocol";
import { describeCheck } from "./words";

export function reviewCommands(folders: Folders): vscode.Disposable[] {
  function atCursor(): Hunks {
    const editor = vscode.window.activeTextEditor;
    const here = editor && folders.marks(editor.document.uri).find(({ mark }) => covers(mark, editor));
    return together(here ? [here] : [], "There is no hunk at the cursor.");
  }

  /** A button on an editor passes its file. */
  function inFile(uri = vscode.window.activeTextEditor?.document.uri): Hunks {
    const { file, conversation } = uri ? fileOf(uri) : {};
    const placed = file ? folders.marks(file) : [];
    return together(
      placed.filter(({ mark }) => !conversation || mark.conversation === conversation),
      "This file has no pending hunks.",
    );
  }

  /** The draft of the chat's conversation, or else the latest. */
  function inDraft(): Hunks {
    const all = folders.marks();
    const shown = all.filter(
      ({ daemon, mark }) => daemon === folders.current && mark.conversation === daemon.chat.conversation,
    );
    return together(shown.length > 0 ? shown : all, "Nothing is pending.");
  }

  const lastLanding = (command: string) => () => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    return ((uri && folders.of(uri)) ?? folders.need()).execute(command);
  };

  return register({
    accept: (hunks: Hunks = atCursor()) => accept(hunks),
    reject: (hunks: Hunks = atCursor()) => reject(hunks),
    verify: (hunks: Hunks = atCursor()) => verify(hunks),
    keepMine: (hunks: Hunks = atCursor()) => reject(hunks),
    takeProposed: (hunks: Hunks = atCursor()) => accept(hunks, true),
    retry: (hunks: Hunks = atCursor()) => hunks.daemon.execute("jarvis.retry", selectionOf(hunks)),
    acceptFile: (uri?: vscode.Uri) => accept(inFile(uri)),
    rejectFile: (uri?: vscode.Uri) => reject(inFile(uri)),
    diffFile: (uri?: vscode.Uri) => openDiff(inFile(uri)),
    acceptAll: () => accept(inDraft()),
    rejectAll: () => reject(inDraft()),
    verifyAll: () => verify(inDraft()),
    diff: openDiff,
    reveal,
    next: () => step(folders.marks(), 1),
    previous: () => step(folders.marks(), -1),
    undo: lastLanding("jarvis.undo"),
    redo: lastLanding("jarvis.redo"),
  });
}

/** Keeps those of the first one's conversation, since a request is about one draft. */
function together(placed: Placed[], none: string): Hunks {
  const [first] = placed;
  if (!first) throw new Error(none);
  const marks = placed.map(({ mark }) => mark).filter((mark) => mark.conversation === first.mark.conversation);
  return { daemon: first.daemon, marks };
}

function selectionOf({ marks }: Hunks): Selection {
  return { conversation: marks[0]?.conversation, hunks: marks.map((mark) => mark.id) };
}

async function accept(hunks: Hunks, force = false): Promise<void> {
  showNotes(await hunks.daemon.request("jarvis/draft/accept", { ...selectionOf(hunks), force }));
}

async function reject(hunks: Hunks): Promise<void> {
  showNotes(await hunks.daemon.request("jarvis/draft/reject", selectionOf(hunks)));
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
