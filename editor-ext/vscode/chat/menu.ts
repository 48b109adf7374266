// A list of choices for a text box, which keeps the focus while the arrow keys move through them.

import { fill, h, isComposing } from "./dom";

export interface Choice {
  label: string;
  detail?: string;
  pick(): void;
}

export class Menu {
  readonly element: HTMLElement;
  private choices: Choice[] = [];
  private active = 0;

  constructor(
    private readonly box: HTMLElement,
    name: string,
  ) {
    this.element = h("ul", {
      class: "menu",
      role: "listbox",
      id: `jarvis-${name}`,
      "aria-label": name,
      tabindex: "-1",
    });
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    box.setAttribute("aria-controls", this.element.id);
    box.setAttribute("aria-autocomplete", "list");
    box.addEventListener("keydown", (event) => {
      if (this.choices.length > 0 && !event.shiftKey && !isComposing(event) && this.press(event.key))
        event.preventDefault();
    });
    this.show([]);
  }

  show(choices: Choice[]): void {
    this.choices = choices;
    this.element.hidden = choices.length === 0;
    const options = choices.map((choice, i) => {
      const option = h(
        "li",
        { role: "option", id: `${this.element.id}-${i}` },
        h("span", "", choice.label),
        " ",
        h("span", "faint", choice.detail),
      );
      option.addEventListener("click", () => choice.pick());
      return option;
    });
    fill(this.element, ...options);
    this.activate(0);
  }

  private press(key: string): boolean {
    const { length } = this.choices;
    if (key === "ArrowDown") this.activate((this.active + 1) % length);
    else if (key === "ArrowUp") this.activate((this.active + length - 1) % length);
    else if (key === "Enter" || key === "Tab") this.choices[this.active]?.pick();
    else if (key === "Escape") this.show([]);
    else return false;
    return true;
  }

  private activate(index: number): void {
    this.element.children[this.active]?.removeAttribute("aria-selected");
    this.active = index;
    const option = this.element.children[index];
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
    this.box.setAttribute("aria-activedescendant", option?.id ?? "");
  }
}
