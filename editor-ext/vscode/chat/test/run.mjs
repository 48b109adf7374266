// Tests the chat view in Chromium against the built daemon. Only the model is scripted.

import { after } from "node:test";
import { browser } from "./chat.mjs";
import "./composing.mjs";
import "./deciding.mjs";
import "./transcript.mjs";

after(() => browser.close());
