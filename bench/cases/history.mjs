// What a tab's history costs a navigation, in milliseconds.
import { launch } from "ego-native/chromium";
import { installEgoSdk } from "ego-native/sdk";
import { finish, size, subject, timeOf } from "../measure.mjs";
import { openRealPages } from "../real-pages.mjs";

const [host, site] = [(globalThis.ego = await launch({ history: subject === "native" })), await openRealPages()];
const { page } = installEgoSdk({}, { cliLog: console.log });
const open = () => page.goto(`${site.origin}/python/tutorial/controlflow.html`);
await timeOf(5, open);
finish({ goto: await timeOf(size, open) });
await host.close();
site.close();
