// Tests the web page in Chromium against the built `jarvis serve`. Only the model is scripted.

import { after } from "node:test";
import { browser } from "../../chat/test/view.mjs";
import "./reviewing.mjs";
import "./reconnecting.mjs";
import "./keeping.mjs";
import "./mapping.mjs";
import "./learning.mjs";

after(() => browser.close());
