// What goes along with the next prompt: the editor's selection, and images.

import type { Focus, Image } from "../src/protocol";
import { fill, h } from "./dom";
import { iconButton } from "./icons";

export class Attachments {
  readonly element = h("div", "chips");
  focus: Focus | undefined;
  images: Image[] = [];
  private label = "";

  constructor(private readonly box: HTMLElement) {}

  select(focus?: Focus, label?: string): void {
    this.focus = focus;
    this.label = label ?? (focus ? `${focus.path}:${focus.first_line}-${focus.last_line}` : "");
    this.draw();
  }

  add(images: Image[]): void {
    this.images = [...this.images, ...images];
    this.draw();
  }

  remove(images: Image[]): void {
    this.images = this.images.filter((image) => !images.includes(image));
    this.draw();
  }

  private draw(): void {
    const chip = (content: HTMLElement, name: string, remove: () => void) =>
      h(
        "span",
        "chip",
        content,
        iconButton("cross", `Remove ${name}`, () => {
          remove();
          this.box.focus();
        }),
      );
    fill(
      this.element,
      this.focus && chip(h("span", "grow", this.label), "the selection", () => this.select()),
      ...this.images.map((image) => chip(thumbnail(image), "the image", () => this.remove([image]))),
    );
  }
}

export async function readImage(file: File): Promise<Image> {
  return { media_type: file.type, data: await base64Of(file) };
}

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

export function thumbnail({ media_type = "image/png", data }: Image): HTMLElement {
  return h("img", { class: "thumbnail", alt: "Attached image", src: `data:${media_type};base64,${data}` });
}
