import type * as vscode from "vscode";

/** Providers' keys, kept in the editor's secret storage under the names of their variables. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async environment(): Promise<Record<string, string | undefined>> {
    const names = await this.secrets.keys();
    return Object.fromEntries(
      await Promise.all(names.map(async (name) => [name, await this.secrets.get(name)] as const)),
    );
  }

  /** An empty key forgets the last. */
  async set(variable: string, key: string): Promise<void> {
    await (key ? this.secrets.store(variable, key) : this.secrets.delete(variable));
  }
}
