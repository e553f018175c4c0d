import type { CdpConnection, EgoHost } from "../core.js";
import { Browser } from "./browser.js";
import type { Page } from "./page.js";

/** The engine on one connection, whose host may come later or be replaced. */
export class Driver {
  readonly connection: CdpConnection;
  readonly #browsers = new WeakMap<EgoHost, Browser>();

  constructor(connection: CdpConnection) {
    this.connection = connection;
  }

  get browser(): Browser {
    const host = this.connection.runtime.browserEgo();
    let browser = this.#browsers.get(host);
    if (!browser) {
      this.#browsers.set(host, (browser = new Browser(host, this.connection)));
      this.connection.sessions.attacher = (targetId) => this.#sessionOn(targetId);
    }
    return browser;
  }

  /** For a host that is done with. Returns the pages that were attached. */
  release(host: EgoHost): Page[] {
    return this.#browsers.get(host)?.release() ?? [];
  }

  async #sessionOn(targetId: string): Promise<string> {
    const { browser } = this;
    return (await browser.page(targetId).attach(browser.usualOperation())).id as string;
  }
}
