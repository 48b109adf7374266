// Line drawings on a grid of 16, in the colour of the text around them.

import { button } from "./dom";

const ring = "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11";

const strokes = {
  bar: `${ring}M5.5 8h5`,
  bin: "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
  copy: "M6 6h7v7.5H6zM10 3H3v7.5",
  cross: "M4 4l8 8M12 4l-8 8",
  down: "M8 3v10M4 9l4 4l4-4",
  half: `${ring}M8 2.5v11M10 4v8M11.5 5v6`,
  rewind: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  ring,
  spinner: "M8 2.5A5.5 5.5 0 1 1 2.5 8",
  stop: "M4.5 4.5h7v7h-7z",
  tick: "M3.5 8.5l3 3l6-7",
  up: "M8 13V3M4 7l4-4l4 4",
};

export type Icon = keyof typeof strokes;

/** With a label it says something to a screen reader, and without one it is decoration. */
export function icon(name: Icon, label?: string): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const drawing = document.createElementNS(namespace, "svg");
  drawing.setAttribute("viewBox", "0 0 16 16");
  drawing.setAttribute("class", `icon ${name}`);
  drawing.setAttribute("role", label ? "img" : "none");
  if (label) drawing.setAttribute("aria-label", label);
  drawing.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", strokes[name]);
  return drawing;
}

export function iconButton(name: Icon, label: string, act: () => unknown, style = "quiet"): HTMLButtonElement {
  return button(icon(name), act, { class: `square ${style}`, "aria-label": label, title: label });
}
