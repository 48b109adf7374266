// Tests the chat view in Chromium against the built daemon. Only the model is scripted.

import { after } from "node:test";
import "./composing.mjs";
import "./deciding.mjs";
import "./learning.mjs";
import "./teaming.mjs";
import "./transcript.mjs";
import { browser } from "./view.mjs";

after(() => browser.close());
