// `size` screencast frames of 150 KB that nobody reads.
import { randomBytes } from "node:crypto";
import { check, finish, size, subject } from "../measure.mjs";
import { BUFFERS } from "./buffers.mjs";

const buffer = BUFFERS[subject](10_000);
const frame = Buffer.from(
  JSON.stringify({ method: "Page.screencastFrame", params: { data: randomBytes(112_500).toString("base64") } }),
);
for (let n = 0; n < size; n++) buffer.handle(frame.toString());
check(buffer.drain("None.such").length === 0, "a filter");
finish({});
