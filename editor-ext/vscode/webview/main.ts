// The chat's page: a Host that posts everything to the extension.

import { mount } from "../chat";
import type { Host, Notice } from "../chat/host";
import type { FromPage, ToPage } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const extension = acquireVsCodeApi();
const listeners: ((notice: Notice) => void)[] = [];
const replies = new Map<number, (reply: ToPage & { kind: "reply" }) => void>();
let lastID = 0;

function hostWith({ state, unsent }: ToPage & { kind: "mount" }): Host {
  return {
    get state() {
      return state;
    },
    save(next) {
      state = next;
      extension.postMessage({ kind: "save", state });
    },
    get unsent() {
      return unsent;
    },
    set unsent(text) {
      if (text !== unsent) extension.postMessage({ kind: "unsent", text });
      unsent = text;
    },
    request: (method, params, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const id = ++lastID;
        const cancel = () => {
          extension.postMessage({ kind: "cancel", id });
          reject(signal?.reason as Error);
        };
        signal?.addEventListener("abort", cancel);
        replies.set(id, ({ result, error }) => {
          signal?.removeEventListener("abort", cancel);
          replies.delete(id);
          if (error === undefined) resolve(result as never);
          else reject(new Error(error));
        });
        extension.postMessage({ kind: "request", id, method, params });
      }),
    listen: (listener) => void listeners.push(listener),
    wish: (wish) => extension.postMessage({ kind: "wish", wish }),
  };
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "mount") mount(document.body.appendChild(document.createElement("div")), hostWith(data));
  else if (data.kind === "reply") replies.get(data.id)?.(data);
  else for (const listener of listeners) listener(data.notice);
});
extension.postMessage({ kind: "loaded" });
