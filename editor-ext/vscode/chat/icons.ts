// Line drawings on a grid of 16, in the colour of the text around them.

import { button, svg } from "./dom";

const ring = "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11";

const strokes = {
  bar: `${ring}M5.5 8h5`,
  bin: "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
  blame: "M5 9H2.5V2.5H5zM5 9l2.5 5c1.5 0 2-1 1.7-2.3L8.8 10H13l.7-1l-1.4-5.7l-1-.8H5",
  branch: "M5 2v12M5 11c0-3 6.5-1.5 6.5-5M11.5 2.5a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 1 0 0-3.5",
  bubble: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  bulb: "M6 11.5c0-2-2-2.5-2-5.5a4 4 0 0 1 8 0c0 3-2 3.5-2 5.5zM6.5 14h3",
  changes: "M8 2.5v6M5 5.5h6M5 12.5h6",
  copy: "M6 6h7v7.5H6zM10 3H3v7.5",
  cross: "M4 4l8 8M12 4l-8 8",
  down: "M8 3v10M4 9l4 4l4-4",
  export: "M8 2v8M5 7l3 3l3-3M2.5 10.5v3h11v-3",
  graph: "M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5",
  half: `${ring}M8 2.5v11M10 4v8M11.5 5v6`,
  import: "M8 10V2M5 5l3-3l3 3M2.5 10.5v3h11v-3",
  lens: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.3 10.3l3.2 3.2",
  list: "M2.5 4h11M2.5 8h11M2.5 12h7",
  pen: "M3 13l.6-3l7-7L13 5.4l-7 7zM9.3 4.3l2.4 2.4",
  plus: "M8 3v10M3 8h10",
  praise: "M5 7H2.5v6.5H5zM5 7l2.5-5c1.5 0 2 1 1.7 2.3L8.8 6H13l.7 1l-1.4 5.7l-1 .8H5",
  redo: "M10 3l3 3l-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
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
  const attributes = { viewBox: "0 0 16 16", class: `icon ${name}`, role: label ? "img" : "none", "aria-label": label };
  return svg("svg", attributes, svg("path", { d: strokes[name] }));
}

export function iconButton(name: Icon, label: string, act: () => unknown, style = "quiet"): HTMLButtonElement {
  return button(icon(name), act, { class: `square ${style}`, "aria-label": label, title: label });
}
