/** CDP payloads are as loose as the protocol: callers read freely into them. */
// oxlint-disable-next-line no-explicit-any
export type Loose = any;

export interface CdpEvent<Params = Loose> {
  method: string;
  params: Params;
  sessionId?: string;
  [member: string]: Loose;
}

export interface CdpResponse<Result = Loose> {
  id: number;
  result: Result;
  sessionId?: string;
  [member: string]: Loose;
}

/** The object that carries CDP messages as JSON text. */
export interface EgoHost {
  sendCDPMessage(text: string): unknown;
  onCDPMessage?: ((message: string) => void) | null;
  onSendCDPMessageError?: ((message: string, code?: string, id?: number) => void) | null;
  [member: string]: Loose;
}

/** Callers may read and write these fields at any time. */
export interface RuntimeState {
  sessionId?: string | null;
  sessionTargetId?: string | null;
  sessionAt?: number;
  sessionInflight?: Promise<Loose> | null;
  preferredTargetId?: string | null;
  defaultTimeout?: number;
  cdpOverride?: ((method: string, params?: Loose, sessionId?: string) => Loose) | null;
}

export interface HostFailure {
  error: unknown;
  error_code?: string;
}

export interface EventLimits {
  /** 10,000 by default. */
  maxEvents?: number;
  /** 128 MiB by default. */
  maxEventBytes?: number;
}

export interface RuntimeOptions extends EventLimits {
  state?: () => RuntimeState;
  /** `globalThis.ego` by default, read at every use. */
  host?: () => EgoHost | undefined;
  buildError?: (failure: HostFailure) => Error;
}

/** A method may name a whole domain, as `"Network.*"`. */
export interface EventFilter {
  method?: string | string[];
  sessionId?: string;
}

export type EventListener = (event: CdpEvent) => unknown;

export interface EventMatch extends EventFilter {
  predicate?: EventListener;
  signal?: AbortSignal;
}
