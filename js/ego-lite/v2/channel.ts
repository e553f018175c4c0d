// Commands out and events in, for any number of targets.
import type { Protocol } from "../../cdp/protocol.js";
import { type CdpEvent, type CdpResponse, type EgoHost, type EventLimits, type HostFailure } from "../../core.js";
import { type Command, lost, loseRequests, Requests, ROUTER, Router } from "../../core.js";
import { isBlockedByDialogs, PageDialogOpenedError } from "./dialog-error.js";
import { Refusals } from "./refusals.js";
import { Targets } from "./targets.js";

export interface ChannelOptions extends EventLimits {
  host(): EgoHost;
  buildError(failure: HostFailure): Error;
}

const FOLLOWED = [
  "Target.attachedToTarget",
  "Target.detachedFromTarget",
  "Target.targetDestroyed",
  "Inspector.targetCrashed",
  "Page.javascriptDialogOpening",
  "Page.javascriptDialogClosed",
  "Page.fileChooserOpened",
];

/** No exception may cross into the host. */
export function contain(who: string, call: () => unknown): void {
  try {
    call();
  } catch (error) {
    console.error(`ego-native: ${who} threw`, error);
  }
}

export class Channel {
  readonly router: Router;
  readonly targets = new Targets(() => this.router.buffer);
  readonly refusals: Refusals;
  readonly #options: ChannelOptions;
  readonly #requests = new Requests((text) => lost("timeout", new Error(text)));
  readonly #callbacks: Required<Pick<EgoHost, "onCDPMessage" | "onSendCDPMessageError">>;
  #bound: EgoHost | undefined;

  constructor(options: ChannelOptions) {
    this.#options = options;
    this.refusals = new Refusals(options.buildError);
    this.router = new Router(options, {
      methods: FOLLOWED,
      onEvent: (event) => contain("onCDPMessage", () => this.#follow(event)),
      onResponse: (response) => this.#requests.settle(response),
    });
    this.#callbacks = {
      onCDPMessage: Object.assign((message: string) => this.router.handle(message), { [ROUTER]: this.router }),
      onSendCDPMessageError: (error, error_code, id) => this.#refuse({ error, error_code }, id),
    };
  }

  async send(command: Command): Promise<CdpResponse> {
    const response = await this.#requests.send(() => this.#bind(), command);
    this.refusals.forget();
    return response;
  }

  /** Takes back our callbacks, and leaves anybody else's. */
  release(host = this.#bound): void {
    if (!host) return;
    for (const [name, callback] of Object.entries(this.#callbacks)) if (host[name] === callback) host[name] = undefined;
    if (host === this.#bound) this.#bound = undefined;
  }

  rejectAll(error: Error): void {
    for (const request of this.#requests.pending()) request.reject(error);
  }

  #bind(): Pick<EgoHost, "sendCDPMessage"> {
    const host = this.#options.host();
    if (host !== this.#bound) this.release();
    this.#bound = Object.assign(host, this.#callbacks);
    const sendCDPMessage = (text: string) => {
      try {
        host.sendCDPMessage(text);
      } catch (error) {
        throw this.#options.buildError(error as HostFailure);
      }
    };
    return { sendCDPMessage };
  }

  /** Only our own host says which request it has refused. */
  #refuse(refusal: HostFailure, id: number | undefined): void {
    const refused = id === undefined ? this.#requests.pending() : this.#requests.withId(id);
    if (refused.length === 0 || !this.#bound) return;
    const reject = (error: unknown) => refused.forEach((request) => request.reject(error));
    this.refusals.explain(this.#bound, refusal).then(reject, reject);
  }

  #follow({ method, params = {}, sessionId }: CdpEvent): void {
    const attachment = this.targets.ofSession(sessionId)?.attachment;
    if (method === "Target.attachedToTarget") this.#attached(params);
    else if (method === "Target.detachedFromTarget") this.#detached(params);
    else if (method === "Target.targetDestroyed") this.#destroyed(params);
    else if (!attachment) return;
    else if (method === "Inspector.targetCrashed") loseRequests(this.#requests, attachment.sessionId, "crashed");
    else if (method === "Page.fileChooserOpened") attachment.chooser?.resolve(params);
    else if (method === "Page.javascriptDialogClosed") attachment.dialog = undefined;
    else {
      attachment.dialog = params;
      for (const request of this.#requests
        .pending(attachment.sessionId)
        .filter((one) => isBlockedByDialogs(one.method)))
        request.reject(new PageDialogOpenedError(request.method, attachment.sessionId, params));
    }
  }

  #attached({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): void {
    this.targets.attach(targetInfo.targetId, sessionId);
    if (targetInfo.parentId) this.targets.obtain(targetInfo.targetId).parentId = targetInfo.parentId;
  }

  #detached({ sessionId, targetId }: Partial<Protocol.Target.DetachedFromTargetEvent>): void {
    const target = sessionId ? this.targets.ofSession(sessionId) : this.targets.find(targetId);
    if (target) this.targets.detach(target);
    if (sessionId) loseRequests(this.#requests, sessionId, "detached");
  }

  #destroyed({ targetId }: Protocol.Target.TargetDestroyedEvent): void {
    const target = this.targets.find(targetId);
    if (target) this.targets.remove(target);
  }
}
