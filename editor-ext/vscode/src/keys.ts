import * as vscode from "vscode";
import type { Provider } from "./protocol";

/** Providers' keys, kept in the editor's secret storage under the names of their variables. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async environment(): Promise<Record<string, string | undefined>> {
    const names = await this.secrets.keys();
    return Object.fromEntries(
      await Promise.all(names.map(async (name) => [name, await this.secrets.get(name)] as const)),
    );
  }

  /** Lets the user give or remove a key. */
  async ask(providers: Provider[]): Promise<void> {
    const title = "Connect a Model";
    const choices = providers
      .filter((provider) => provider.key_variable)
      .map(({ name, description, ready, key_variable }) => ({
        label: name,
        description: ready ? "$(check) ready" : undefined,
        detail: description,
        variable: key_variable,
      }));
    const chosen = await vscode.window.showQuickPick(choices, { title, placeHolder: "Choose a provider" });
    if (!chosen) return;
    const key = await vscode.window.showInputBox({
      title,
      prompt: `Paste your ${chosen.label} key, or leave this empty to forget it.`,
      placeHolder: chosen.variable,
      password: true,
      ignoreFocusOut: true,
    });
    if (key === undefined) return;
    await (key.trim() ? this.secrets.store(chosen.variable, key.trim()) : this.secrets.delete(chosen.variable));
  }
}
