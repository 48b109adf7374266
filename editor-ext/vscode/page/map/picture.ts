// Draws modules and their dependencies. At rest it shows only the edges that no others imply.

import { svg } from "../../chat/dom";
import { count, dotted } from "../../chat/words";
import type { Dependency, Module, Modules } from "../../src/protocol";
import { around, through } from "./curves";
import { type Box, boxHeight, layOut } from "./layout";

// Labels are in the code font at 12px, where these are a character's width and the room around the text.
const charWidth = 7.25;
const padding = 22;
const maxLabel = 26;
// A tall picture shrinks this far to fit, and then scrolls.
const leastScale = 0.88;

export interface Viewer {
  labelOf(path: string): string;
  /** Hears which module the pointer or the keyboard is on. */
  point(module?: Module): void;
  open(module: Module): void;
}

export class Picture {
  readonly element: SVGSVGElement;
  /** How many dependencies show at rest. */
  readonly resting: number;
  private readonly nodes = new Map<string, SVGElement>();
  private readonly edges = new Map<Dependency, SVGElement>();

  constructor(
    { modules, dependencies }: Modules,
    room: { width: number; height: number },
    private readonly viewer: Viewer,
  ) {
    const widths = new Map(modules.map((module) => [module.path, columns(this.caption(module)) * charWidth + padding]));
    const { width, height, boxes, routes, looseTop } = layOut(widths, dependencies, room);
    const touched = new Set(modules.filter((module) => module.touched > 0).map(({ path }) => path));
    const affected = new Set(dependencies.filter(({ to }) => touched.has(to)).map(({ from }) => from));
    for (const edge of dependencies) {
      const [from, to, route] = [boxes.get(edge.from), boxes.get(edge.to), routes.get(edge)];
      if (!from || !to) continue;
      const classes = ["edge", route ? "" : "implied", to.y <= from.y ? "back" : "", touched.has(edge.to) ? "lit" : ""];
      this.edges.set(
        edge,
        svg("path", { class: classes.join(" "), d: route ? through(route) : around(from, to, width) }),
      );
    }
    for (const [path, box] of boxes) {
      const module = modules.find((each) => each.path === path);
      if (module) this.nodes.set(path, this.node(module, box, affected.has(path)));
    }
    this.resting = routes.size;
    const scale = Math.max(leastScale, Math.min(1, room.height / height));
    const size = {
      width: Math.floor(width * scale),
      height: Math.floor(height * scale),
      viewBox: `0 0 ${width} ${height}`,
    };
    this.element = svg(
      "svg",
      { class: "picture", role: "group", "aria-label": "Modules", ...size },
      svg("defs", {}, arrowhead()),
      ...this.edges.values(),
      looseTop !== undefined &&
        svg("text", { class: "aside", x: width / 2, y: looseTop - 14 }, "Not linked to the others"),
      ...this.nodes.values(),
    );
  }

  focus(path?: string): void {
    (this.nodes.get(path ?? "") ?? [...this.nodes.values()][0])?.focus();
  }

  private caption({ path, opens }: Module): string {
    const label = this.viewer.labelOf(path);
    return (
      (label.length > maxLabel ? `…${label.slice(1 - maxLabel).replace(/^[^/]*(?=\/)/, "")}` : label) +
      (opens ? " ›" : "")
    );
  }

  private node(module: Module, { x, y, width }: Box, affected: boolean): SVGElement {
    const { path, files, touched, opens } = module;
    const standing = touched > 0 ? `${touched} in the draft` : affected && "uses what the draft touches";
    const node = svg(
      "g",
      {
        class: `module ${touched > 0 ? "touched" : affected ? "affected" : ""}`,
        transform: `translate(${x} ${y})`,
        tabindex: 0,
        role: opens ? "button" : "img",
        "aria-label": dotted(path, count(files, "file"), standing),
        "data-key": path,
      },
      svg("rect", { x: -width / 2, y: -boxHeight / 2, width, height: boxHeight, rx: 7 }),
      svg("text", {}, this.caption(module)),
    );
    for (const type of ["pointerenter", "focus"]) node.addEventListener(type, () => this.isolate(module));
    for (const type of ["pointerleave", "blur"]) node.addEventListener(type, () => this.isolate());
    if (opens) {
      node.addEventListener("click", () => this.viewer.open(module));
      node.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        this.viewer.open(module);
      });
    }
    return node;
  }

  /** Shows all of one module's edges, and fades the rest. */
  private isolate(module?: Module): void {
    const near = new Set([module?.path]);
    for (const [{ from, to }, edge] of this.edges) {
      edge.classList.toggle("uses", from === module?.path);
      edge.classList.toggle("used", to === module?.path);
      if (from === module?.path || to === module?.path) near.add(from).add(to);
    }
    for (const [path, node] of this.nodes) node.classList.toggle("far", module !== undefined && !near.has(path));
    this.element.classList.toggle("isolating", module !== undefined);
    this.viewer.point(module);
  }
}

/** East Asian characters take two columns. */
function columns(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
}

function arrowhead(): SVGElement {
  const size = { markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
  return svg(
    "marker",
    { id: "arrowhead", viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto", ...size },
    svg("path", { d: "M0 .5L8 4L0 7.5z" }),
  );
}
