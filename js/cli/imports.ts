// Finds a script's import statements, and writes each as code that can stand in a function.
import { type Identifier, type ImportDeclaration, type Literal, parse } from "acorn";

interface Imports {
  statements: { start: number; end: number; code: string }[];
  failure?: { message: string; offset: number };
}

const AS_A_BODY = {
  ecmaVersion: "latest",
  allowImportExportEverywhere: true,
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
} as const;

export function importsIn(source: string): Imports {
  try {
    const declarations = parse(source, AS_A_BODY).body.filter((node) => node.type === "ImportDeclaration");
    return {
      statements: declarations.map((node) => ({ start: node.start, end: node.end, code: asDynamicImport(node) })),
    };
  } catch (error) {
    const { message, pos = 0 } = error as Error & { pos?: number };
    return { statements: [], failure: { message: message.replace(/ \(\d+:\d+\)$/, ""), offset: pos } };
  }
}

function nameOf(node: Identifier | Literal): string {
  return node.type === "Identifier" ? node.name : String(node.value);
}

/** `__exports` checks that the module has the names. */
function asDynamicImport({ specifiers, source, attributes }: ImportDeclaration): string {
  const namespace = specifiers.find(({ type }) => type === "ImportNamespaceSpecifier")?.local.name;
  const pairs = specifiers
    .filter(({ type }) => type !== "ImportNamespaceSpecifier")
    .map((one) => [one.type === "ImportSpecifier" ? nameOf(one.imported) : "default", one.local.name]);
  const specifier = JSON.stringify(source.value);
  const options = JSON.stringify({
    with: Object.fromEntries(attributes.map(({ key, value }) => [nameOf(key), value.value])),
  });
  const module = `__exports(await import(${specifier}, ${options}), ${specifier}, ${JSON.stringify(pairs.map(([name]) => name))})`;
  const pattern = `{ ${pairs.map(([name, alias]) => `${JSON.stringify(name)}: ${alias}`).join()} }`;
  return namespace ? `const ${namespace} = ${module}, ${pattern} = ${namespace};` : `const ${pattern} = ${module};`;
}
