import { cpSync } from "node:fs";
import { join } from "node:path";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import { rollup } from "rollup";
import { expect, test } from "vitest";
import { folderWith, projectWith, ROOT, start } from "../support/process.js";

const STAND_INS = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json": JSON.stringify({
    compilerOptions: { module: "NodeNext", target: "ES2022", strict: false, outDir: "built", types: [] },
    include: ["src"],
  }),
  "src/state.ts": `
    import { browserCdp } from "./browser-runtime.js";
    export const state = {
      send: (method: string) => browserCdp(method, {}, undefined), cdpOverride: null, sessionId: null,
      sessionTargetId: null, sessionAt: 0, sessionInflight: null, preferredTargetId: null, defaultTimeout: 10000,
    };`,
  "src/ego-errors.ts": `
    import { markHardStop } from "./output-sink.js";
    export function buildEgoError(failure: unknown, operation?: string): Error & { error_code?: string } {
      markHardStop("their guidance");
      return new Error(operation ?? JSON.stringify(failure));
    }`,
  "src/index.ts": `
    import { state } from "./state.js";
    import * as runtime from "./browser-runtime.js";
    import { bufferOutput, installLifecycleFlush } from "./output-sink.js";
    declare const process: { argv: string[] };
    const ego: any = ((globalThis as any).ego = {
      listTabs: () => (process.argv[2] ? { error: "taken" } : { tabs: [{ targetId: "T" }] }),
      sendCDPMessage(text: string) {
        ego.onCDPMessage('{"method":"Log.entry","params":{"text":"event"}}');
        ego.onCDPMessage(JSON.stringify({ id: JSON.parse(text).id, result: { sessionId: "S", deep: { value: 7 } } }));
      },
    });
    installLifecycleFlush();
    const stop: () => void = runtime.subscribeBrowserEvent("Log.entry", undefined, (event) => event.params.text.length);
    bufferOutput("start ");
    const response = await state.send("Page.anything").catch(() => undefined);
    stop();
    bufferOutput([response?.result.deep.value, state.sessionId, runtime.drainBrowserEvents()[0]?.params.text].join(" "));`,
};

test("the two files pass tsc, bundle with node-resolve alone, and run from another folder", async () => {
  const project = projectWith(STAND_INS);
  for (const file of ["output-sink.ts", "browser-runtime.ts"])
    cpSync(join(ROOT, "integrations/ego-lite", file), join(project, "src", file));
  expect(await start([join(ROOT, "node_modules/typescript/bin/tsc")], { cwd: project }).done).toMatchObject({
    stdout: "",
    code: 0,
  });

  const [warnings, file] = [[], join(project, "dist/out/index.js")];
  const bundle = await rollup({
    input: join(project, "built/index.js"),
    plugins: [nodeResolve()],
    onwarn: ({ code }) => warnings.push(code),
  });
  const { output } = await bundle.write({ file, format: "esm" });
  expect([warnings, output[0].imports]).toEqual([["CIRCULAR_DEPENDENCY"], []]);

  const cwd = folderWith();
  expect(await start([file], { cwd }).done).toMatchObject({ stdout: "start 7 S event", stderr: "", code: 0 });
  expect((await start([file, "taken"], { cwd }).done).stdout).toBe("their guidance\n");
});
