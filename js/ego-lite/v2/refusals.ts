// A command that is refused because the user has control does not say why. The host's other calls do.
import { type EgoHost, type HostFailure, isFailure, isObject } from "../../core.js";

const USER_IN_CONTROL = "EGO_TASK_SPACE_USER_IN_CONTROL";

export class Refusals {
  readonly #buildError: (failure: HostFailure) => Error;
  /** One question serves every refusal until a command succeeds again. */
  #explanation: Promise<Error> | undefined;

  constructor(buildError: (failure: HostFailure) => Error) {
    this.#buildError = buildError;
  }

  async explain(host: EgoHost, refusal: HostFailure): Promise<Error> {
    if (refusal.error_code !== USER_IN_CONTROL) return this.#buildError(refusal);
    return (this.#explanation ??= this.#ask(host, refusal));
  }

  forget(): void {
    this.#explanation = undefined;
  }

  async #ask(host: EgoHost, refusal: HostFailure): Promise<Error> {
    let answer: unknown;
    try {
      answer = await host.setAgentTaskState("Waiting for the user");
    } catch (error) {
      answer = { error, error_code: isObject(error) ? error.error_code : undefined };
    }
    if (isFailure(answer)) return this.#buildError(answer.error_code === USER_IN_CONTROL ? answer : refusal);
    // Control is back already. The command has failed, but the round may go on.
    this.forget();
    return Object.assign(new Error(String(refusal.error)), { error_code: refusal.error_code });
  }
}
