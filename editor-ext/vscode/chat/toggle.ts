// A switch under the prompt. The host keeps its position across a reload.

import { button } from "./dom";
import type { Host } from "./host";

export class Toggle {
  readonly element: HTMLButtonElement;

  constructor(
    private readonly host: Host,
    private readonly key: string,
    label: string,
    attributes: Record<string, string>,
  ) {
    this.element = button(label, () => (this.on = !this.on), { class: "quiet", ...attributes });
    this.on = host.typed?.getItem(key) === "true";
  }

  get on(): boolean {
    return this.element.ariaPressed === "true";
  }

  set on(on: boolean) {
    this.host.typed?.setItem(this.key, String(on));
    this.element.ariaPressed = String(on);
  }
}
