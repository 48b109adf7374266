// The test's page: a Host that passes everything to the test, and keeps its state across a reload.

import type { ChatState, Host, Notice, Wish } from "../host";
import { mount } from "../index";

declare global {
  interface Window {
    request(method: string, params: unknown): Promise<{ result: never; refusal?: string }>;
    wish(wish: Wish): void;
    listen(): void;
    hear(notice: Notice): void;
  }
}

const host: Host = {
  state: JSON.parse(sessionStorage.getItem("state") ?? "{}") as ChatState,
  save: (state) => sessionStorage.setItem("state", JSON.stringify(state)),
  async request(method, params) {
    const { result, refusal } = await window.request(method, params);
    if (refusal) throw new Error(refusal);
    return result;
  },
  listen(listener) {
    window.hear = listener;
    window.listen();
  },
  wish: (wish) => window.wish(wish),
};

document.body.style.cssText = "height: 100vh; margin: 0";
mount(document.body, host);
