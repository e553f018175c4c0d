// The one place that names the protocol's types, which the build copies into the package.
export type { Protocol } from "devtools-protocol";
export type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
