// The map: the daemon's model of the workspace, with what the draft touches lit up.

import { button, fill, h, keepingFocus, onKey } from "../../chat/dom";
import type { Notice } from "../../chat/host";
import { icon } from "../../chat/icons";
import { Latest } from "../../chat/latest";
import type { Part, Session } from "../../chat/session";
import { count, dotted } from "../../chat/words";
import type { Module, Modules } from "../../src/protocol";
import { nameOf } from "../badge";
import type { PageHost } from "../host";
import { Picture, type Viewer } from "./picture";

// More modules than this are no longer taken in at a glance.
const [narrowLimit, wideLimit] = [12, 24];
const narrowPx = 520;

export class WorldMap implements Part, Viewer {
  private readonly crumbs = h("nav", { class: "crumbs", "aria-label": "Folder" });
  private readonly canvas = h("div", "canvas", h("div", "activity", icon("spinner"), "Reading the workspace"));
  private readonly caption = h("div", "caption");
  readonly element = h("div", "map", h("div", "heading row", this.crumbs, legend()), this.canvas, this.caption);
  private readonly loading = new Latest(() => this.load());
  /** The folder to show, or "" for the root. */
  private within = "";
  private shown: (Modules & { within: string }) | undefined;
  private picture: Picture | undefined;
  /** The module that takes the focus in the next picture. */
  private sought: string | undefined;
  /** What was last asked for, or "" if that may be out of date. */
  private asked = "";

  constructor(
    private readonly session: Session,
    private readonly host: PageHost,
    private readonly inSight: () => boolean,
  ) {
    new ResizeObserver(() => {
      this.draw();
      this.update();
    }).observe(this.element);
    onKey(this.canvas, "Backspace", () => this.go(folderOf(this.within), this.within));
    addEventListener("focus", () => this.refresh()); // the user may have been editing elsewhere
  }

  hear({ kind }: Notice): void {
    if (kind === "overview") this.asked = "";
  }

  update(): void {
    const wanted =
      this.inSight() && !this.session.problem ? JSON.stringify([this.within, this.limit(), this.focus()]) : "";
    if (wanted && wanted !== this.asked) this.loading.run().catch((error: unknown) => this.session.fail(error));
    this.asked = wanted;
  }

  /** Turns to the folder that holds a file. */
  locate(path: string): void {
    this.go(folderOf(path), path);
  }

  open({ path }: Module): void {
    this.go(path, "");
  }

  labelOf(path: string): string {
    const within = this.shown?.within ?? "";
    if (path === (within || ".")) return `${nameOf(within || this.root())}/*`;
    return within ? path.slice(within.length + 1) : path;
  }

  point(module?: Module): void {
    if (!this.shown) return;
    const { modules, dependencies, omitted } = this.shown;
    if (!module) {
      const hidden = dependencies.length - (this.picture?.resting ?? 0);
      const facts = dotted(
        count(modules.length, "module"),
        `${dependencies.length} ${dependencies.length === 1 ? "dependency" : "dependencies"}`,
        omitted > 0 && `${count(omitted, "file")} left out`,
      );
      const hint = `Arrows lead to what a module uses.${hidden > 0 ? " Some show only when you point at it." : ""}`;
      fill(this.caption, h("p", "", facts), h("p", "faint", hint));
      return;
    }
    const { path, files, touched } = module;
    const list = (tone: string, verb: string, near: "from" | "to", far: "from" | "to") => {
      const names = dependencies.filter((edge) => edge[near] === path).map((edge) => this.labelOf(edge[far]));
      return h("p", "faint", h("span", tone, verb), ` ${names.join(", ") || "nothing here"}`);
    };
    fill(
      this.caption,
      h("p", "", h("strong", "", path), " · ", dotted(count(files, "file"), touched > 0 && `${touched} in the draft`)),
      list("uses", "Uses", "from", "to"),
      list("used", "Used by", "to", "from"),
    );
  }

  private root(): string {
    return this.session.status?.root ?? "workspace";
  }

  private limit(): number {
    // Behind another pane it has no width of its own.
    return (this.element.clientWidth || innerWidth) < narrowPx ? narrowLimit : wideLimit;
  }

  private focus(): string[] {
    return this.session.current?.paths ?? [];
  }

  private go(within: string, sought: string): void {
    this.within = within;
    this.sought = sought;
    this.refresh();
  }

  private refresh(): void {
    this.asked = "";
    this.update();
  }

  private async load(): Promise<void> {
    const { within } = this;
    const asking = this.host.request("jarvis/index/modules", { within, limit: this.limit(), focus: this.focus() });
    const modules = await asking.catch((error: unknown) => {
      if (within === this.within) this.within = this.shown?.within === within ? "" : (this.shown?.within ?? "");
      throw error;
    });
    if (within !== this.within) return;
    if (JSON.stringify({ ...modules, within }) !== JSON.stringify(this.shown)) {
      this.shown = { ...modules, within };
      this.draw();
    }
    if (this.sought !== undefined) this.picture?.focus(this.sought);
    this.sought = undefined;
  }

  private draw(): void {
    const { shown, canvas } = this;
    if (!shown || canvas.clientWidth === 0) return;
    const room = { width: canvas.clientWidth, height: canvas.clientHeight };
    this.picture = shown.modules.length > 0 ? new Picture(shown, room, this) : undefined;
    this.point();
    keepingFocus(this.element, () => {
      fill(
        canvas,
        this.picture?.element ?? h("div", "empty", icon("graph"), h("p", "", "There are no source files here.")),
      );
      this.drawCrumbs(shown.within);
    });
  }

  private drawCrumbs(within: string): void {
    const names = within ? within.split("/") : [];
    const crumbs = [nameOf(this.root()), ...names].map((name, depth) => {
      const [path, child] = [names.slice(0, depth).join("/"), names.slice(0, depth + 1).join("/")];
      const current = depth === names.length ? "location" : undefined;
      return button(name, () => this.go(path, child), {
        class: "quiet",
        "aria-current": current,
        "data-key": `/${path}`,
      });
    });
    fill(this.crumbs, ...crumbs.flatMap((crumb, i) => [i > 0 && h("span", "faint", "/"), crumb]));
  }
}

function folderOf(path: string): string {
  return path.split("/").slice(0, -1).join("/");
}

function legend(): HTMLElement {
  return h("ul", "legend", h("li", "touched", "In the draft"), h("li", "affected", "Depends on that"));
}
