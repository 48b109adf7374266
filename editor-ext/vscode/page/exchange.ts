// Export to a download, and import from a file.

import { base64Of } from "../chat/attachments";
import type { Chat } from "../chat/chat";
import { button, h } from "../chat/dom";
import { icon } from "../chat/icons";
import type { Part, Session } from "../chat/session";
import { count } from "../chat/words";
import type { PageHost } from "./host";

const hasDraft = ({ current }: Session) => Boolean(current?.hunks);

const kinds = [
  { what: "patch", label: "Patch", about: "The draft, for git apply", file: "draft.patch", possible: hasDraft },
  {
    what: "changes",
    label: "Change set",
    about: "The draft, to merge elsewhere",
    file: "changes.json",
    possible: hasDraft,
  },
  {
    what: "log",
    label: "Log",
    about: "This conversation’s events",
    file: "log.json",
    possible: ({ state }: Session) => Boolean(state.conversation),
  },
  { what: "snapshot", label: "Snapshot", about: "The workspace’s files", file: "snapshot.json", possible: () => true },
];

export function exchange(chat: Chat, host: PageHost, imported: () => void): Part {
  const { session } = chat;
  const menu = h("div", { id: "exports", class: "exports", popover: "auto", role: "group", "aria-label": "Export" });
  const options = kinds.map(({ what, label, about, file, possible }) => {
    const save = async () => {
      menu.hidePopover();
      const { conversation } = session.state;
      const { content, notes = [] } = await host.request("jarvis/document/export", { what, conversation });
      download(`jarvis-${file}`, content);
      session.say(notes.join("\n"));
    };
    const option = menu.appendChild(button(h("span", "", label), () => session.attempt(save), "quiet"));
    option.append(h("span", "faint", about));
    return () => (option.disabled = !possible(session));
  });
  const exporter = h(
    "button",
    { class: "quiet labelled", popovertarget: menu.id },
    icon("export"),
    h("span", "", "Export"),
  );

  const picker = h("input", { type: "file", hidden: "hidden" });
  const load = async (file: File) => {
    const draft = await host.request("jarvis/document/import", { name: file.name, content: await base64Of(file) });
    chat.show(draft.conversation);
    imported();
    session.say([`Imported ${count(draft.hunks.length, "hunk")}, for you to review.`, ...draft.notes].join("\n"));
  };
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.value = ""; // so that the same file can be chosen again
    if (file) void session.attempt(() => load(file));
  });
  const importer = button(icon("import"), () => picker.click(), {
    class: "quiet labelled",
    title: "Make a patch, a change set or a snapshot a draft",
  });
  importer.append(h("span", "", "Import"));

  return {
    element: h("div", "row exchange", importer, picker, exporter, menu),
    update() {
      for (const update of options) update();
    },
  };
}

function download(name: string, base64: string): void {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const href = URL.createObjectURL(new Blob([bytes]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
