// Builds elements. Strings always become text nodes, so nothing here can be made to parse markup.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | undefined>;

/** Makes an element, with its classes or its attributes. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Attributes,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** The same, for a drawing. */
export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number | undefined>,
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

export function button(label: Child, act: () => unknown, attributes: string | Attributes = ""): HTMLButtonElement {
  const element = h("button", attributes, label);
  element.type = "button";
  element.addEventListener("click", (event) => {
    event.preventDefault(); // or it would fold the summary that it is in
    act();
  });
  return element;
}

export function field(label: string, placeholder = label): HTMLInputElement {
  return h("input", { "aria-label": label, placeholder, autocomplete: "off" });
}

/** Hears a key, unless an input method is using it or another listener has. */
export function onKey(element: HTMLElement, key: string, act: (event: KeyboardEvent) => unknown): void {
  element.addEventListener("keydown", (event) => {
    if (event.key !== key || event.shiftKey || event.defaultPrevented || isComposing(event)) return;
    event.preventDefault();
    act(event);
  });
}

export function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari ends the composition before its last key, and only the code tells
  return event.isComposing || event.keyCode === 229;
}

/** A part that folds. Its body is made when it is first opened. */
export function fold(classes: string, summary: Child[], body: () => Child[]): HTMLDetailsElement {
  const element = h("details", classes, h("summary", "", ...summary));
  element.addEventListener("toggle", () => element.append(h("div", "body", ...body())), { once: true });
  return element;
}

const keys = new WeakMap<Element, string>();

/** Makes an element's children show these items. An unchanged item keeps its element, with its focus and typed text. */
export function reconcile<Item>(
  parent: Element,
  items: Item[],
  draw: (item: Item) => Element,
  keyOf: (item: Item) => string = JSON.stringify,
): void {
  const wanted = new Map(items.map((item) => [keyOf(item), item]));
  const kept = new Map<string, Element>();
  for (const child of [...parent.children]) {
    const key = keys.get(child) ?? "";
    if (wanted.has(key)) kept.set(key, child);
    else child.remove();
  }
  let next = parent.firstElementChild;
  for (const [key, item] of wanted) {
    const child = kept.get(key) ?? draw(item);
    keys.set(child, key);
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Redraws inside an element. The focus returns to the control that had it, or to the one that now has its `data-key`. */
export function keepingFocus(parent: Element, redraw: () => void): void {
  const focused = document.activeElement;
  const inside = parent.contains(focused) && (focused instanceof HTMLElement || focused instanceof SVGElement);
  redraw();
  if (!inside || document.activeElement === focused) return;
  const heir = `[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`;
  (focused.isConnected ? focused : parent.querySelector<HTMLElement>(heir))?.focus();
}

/** For cards that take each other's place once they are answered: a double click must not answer two. */
export function ignoreDoubleClicks(parent: HTMLElement): void {
  parent.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), { capture: true });
}

/** Asks under an element before an act that cannot be taken back. */
export function confirmIn(parent: HTMLElement, question: Child[], verb: string, act: () => unknown): void {
  parent.querySelector(".confirm")?.remove();
  const opener = document.activeElement;
  const close = () => {
    dialog.remove();
    if (opener instanceof HTMLElement) opener.focus();
  };
  const agree = () => {
    close();
    act();
  };
  const cancel = button("Cancel", close);
  const dialog = h(
    "div",
    { class: "confirm", role: "alertdialog", "aria-label": verb },
    ...question,
    h("div", "actions", button(verb, agree, "primary"), cancel),
  );
  onKey(dialog, "Escape", close);
  parent.append(dialog);
  cancel.focus();
}
