// Parts that few commands need. A bundler must not see their imports, or it could no longer make one file of the SDK.
interface Parts {
  diagnosis: typeof import("./diagnosis/steps.js");
  "table-file": typeof import("./documents/table-file.js");
}

export function loadPart<Name extends keyof Parts>(name: Name): Promise<Parts[Name]> {
  return import(new URL(`${name}.js`, import.meta.url).href);
}
