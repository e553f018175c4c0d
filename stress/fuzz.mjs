// The property tests, with a new seed and many more cases.
import { execFileSync } from "node:child_process";
import { ROOT } from "../__tests__/support/process.js";

const [RUST_CASES, JS_CASES] = [100_000, 50_000];

export function run(seed) {
  const env = {
    ...process.env,
    PROPTEST_RNG_SEED: seed,
    PROPTEST_CASES: RUST_CASES,
    FUZZ_SEED: seed,
    FUZZ_RUNS: JS_CASES,
  };
  const options = { cwd: ROOT, env, stdio: ["ignore", 2, 2] };
  execFileSync("cargo", ["test", "--no-default-features", "--quiet"], options);
  execFileSync("npx", ["vitest", "run", "--testTimeout=0", "__tests__/runtime/agreement"], options);
  return `no find in ${RUST_CASES} cases of each Rust property, and ${JS_CASES} of each against JSON.parse`;
}
