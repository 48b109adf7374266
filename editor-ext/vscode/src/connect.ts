// Connects a model: with a key, or else through `jarvis init`, which asks for whatever else a provider needs.

import * as vscode from "vscode";
import { register } from "./commands";
import type { Daemon } from "./daemon";
import type { Folders } from "./folders";
import type { Keys } from "./keys";
import type { Provider } from "./protocol";

const title = "Connect a Model";

export function connectCommands(folders: Folders, keys: Keys): vscode.Disposable[] {
  async function connectModel(): Promise<void> {
    const daemon = folders.need();
    const providers = await daemon.request("jarvis/provider/list", {});
    const byKey = providers
      .filter((provider) => provider.key_variable)
      .map((provider) => ({
        provider,
        label: provider.name,
        description: provider.ready ? "$(check) ready" : undefined,
      }));
    const other = {
      provider: undefined,
      label: "Another…",
      description: "Ollama, your own server, Azure or a ChatGPT subscription",
    };
    const options = { title, placeHolder: "Choose a provider", matchOnDescription: true };
    const chosen = await vscode.window.showQuickPick([...byKey, other], options);
    if (chosen) await (chosen.provider ? askKey(daemon, chosen.provider, keys) : runInit(daemon));
  }

  return [
    ...register({ connectModel }),
    vscode.tasks.onDidEndTask(({ execution: { task } }) => {
      if (task.source === "Jarvis") folders.restartWhenIdle();
    }),
  ];
}

async function askKey(daemon: Daemon, { name, key_variable }: Provider, keys: Keys): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: `Paste your ${name} key, or leave this empty to forget it.`,
    placeHolder: key_variable,
    password: true,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return;
  const key = typed.trim();
  // With another provider in use, the key alone would change nothing.
  if (key && !daemon.lacksModel && daemon.provider !== name) {
    daemon.chat = { ...daemon.chat, provider: name, model: undefined };
  } else if (!key && daemon.chat.provider === name) {
    daemon.chat = { ...daemon.chat, provider: undefined, model: undefined };
  }
  await keys.set(key_variable, key);
}

/** Unlike a terminal's own process, a task leaves its last words on the screen. */
async function runInit({ folder, program }: Daemon): Promise<void> {
  const task = new vscode.Task(
    { type: "process" },
    folder,
    title,
    "Jarvis",
    new vscode.ProcessExecution(program, ["init"]),
  );
  task.presentationOptions = { focus: true, echo: false };
  await vscode.tasks.executeTask(task);
}
