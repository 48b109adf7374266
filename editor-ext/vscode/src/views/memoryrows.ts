// The rows of the Memory and Skills views.

import { join } from "node:path";
import * as vscode from "vscode";
import { factsOf, type Learnt, noOrigin, type Sourced, states } from "../../chat/learnt";
import { dotted } from "../../chat/words";
import type { Daemon } from "../daemon";
import { memoryURI } from "../editor/memory";
import type { Skill } from "../protocol";
import { icon, type Row } from "./tree";

export type MemoryRow = Row & { daemon: Daemon; memory: Sourced };

const icons: Record<string, string> = {
  experience: "pass",
  lesson: "mortar-board",
  preference: "heart",
  skill: "tools",
};

export function memoryRows({ memories, omitted }: Learnt, daemon: Daemon): Row[] {
  const older = { label: "Show older ones", command: { title: "Show", command: "jarvis.olderMemories" } };
  return [...memories.map((memory) => memoryRow(memory, daemon)), ...(omitted > 0 ? [older] : [])];
}

export function skillRows({ forged, written, problems }: Learnt, daemon: Daemon): Row[] {
  return [
    ...forged.map((skill) => memoryRow(skill, daemon)),
    ...written.map(writtenRow),
    ...problems.map((label) => ({ label, iconPath: icon("warning", "list.warningForeground") })),
  ];
}

function memoryRow(memory: Sourced, daemon: Daemon): MemoryRow {
  const { id, kind, title, state, description, note, origin } = memory;
  const facts = dotted(kind === "skill" ? "forged" : kind, state, factsOf(memory));
  const tone = state === "current" ? undefined : state === "doubtful" ? "list.warningForeground" : "disabledForeground";
  return {
    id,
    daemon,
    memory,
    label: title,
    description: facts,
    iconPath: icon(icons[kind] ?? "lightbulb", tone),
    tooltip: [title, description, facts, origin ? `From “${origin}”` : noOrigin, states[state], note]
      .filter(Boolean)
      .join("\n"),
    contextValue: origin ? "sourced memory" : "memory",
    command: opening(memoryURI(daemon, memory)),
  };
}

function writtenRow({ name, description, source, path }: Skill): Row {
  return {
    label: name,
    description: dotted(source, description),
    iconPath: icon("book"),
    tooltip: `${description}\n${path}`,
    command: opening(vscode.Uri.file(join(path, "SKILL.md"))),
  };
}

function opening(uri: vscode.Uri): vscode.Command {
  return { title: "Show", command: "vscode.open", arguments: [uri] };
}
