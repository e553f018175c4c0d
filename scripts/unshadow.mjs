// @ts-check
// A form's fields hide its members: with <input name="children">, `form.children` is that input. So that no in-page
// code has to think of this, the build sends each read of a node's member through `unshadowed`.
import { resolve } from "node:path";
import ts from "typescript";

const ENTRIES = ["js/injected/library.ts", "js/injected/for-view.ts"];
const HELPER = resolve("js/injected/unshadowed.ts");
/** The types of what may be a form or a document. */
const MAY_BE_SHADOWED =
  /^(Node|ChildNode|ParentNode|Element|HTMLElement|HTMLFormElement|Document|HTMLInputElement|HTMLAnchorElement)$/;

/** @type {ts.Program | undefined} */
let program;

/** @param {ts.Type} type @returns {boolean} */
function mayBeShadowed(type) {
  if (type.isUnionOrIntersection()) return type.types.some(mayBeShadowed);
  const constraint = type.isTypeParameter() && type.getConstraint();
  return constraint ? mayBeShadowed(constraint) : MAY_BE_SHADOWED.test(type.getSymbol()?.name ?? "");
}

/** A function that runs as source text has no helper around it. @param {ts.Node} node */
function runsAlone(node) {
  return ts.isFunctionDeclaration(node) && ts.getJSDocTags(node).some(({ tagName }) => tagName.text === "standalone");
}

/** @param {ts.Node} node */
function isAssignedTo({ parent, pos }) {
  return (
    ts.isBinaryExpression(parent) && parent.left.pos === pos && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken
  );
}

/** The expression whose members `node` reads. @param {ts.Node} node @returns {ts.Expression | undefined} */
function ownerIn(node) {
  if (ts.isPropertyAccessExpression(node)) return isAssignedTo(node) ? undefined : node.expression;
  return ts.isVariableDeclaration(node) && ts.isObjectBindingPattern(node.name) ? node.initializer : undefined;
}

/** @param {ts.SourceFile} file @param {ts.TypeChecker} checker */
function rewrite(file, checker) {
  /** @type {[at: number, text: string][]} */
  const insertions = [];
  /** @param {ts.Node} node */
  const visit = (node) => {
    if (runsAlone(node)) return;
    const owner = ownerIn(node);
    if (owner && mayBeShadowed(checker.getTypeAtLocation(owner))) {
      // The call ends an optional chain, which has to go on after it.
      const continuesChain = ts.isPropertyAccessChain(node) && !node.questionDotToken;
      insertions.push([owner.getStart(), "unshadowed("], [owner.end, ")"]);
      if (continuesChain) insertions.push([file.text.lastIndexOf(".", node.name.getStart()), "?"]);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  const ordered = insertions.toSorted(([a], [b]) => a - b);
  const pieces = ordered.map(([at, text], index) => file.text.slice(ordered[index - 1]?.[0] ?? 0, at) + text);
  return pieces.join("") + file.text.slice(ordered.at(-1)?.[0] ?? 0);
}

/** @returns {import("esbuild").BuildOptions} */
export function unshadowing() {
  const typed = (program ??= ts.createProgram(ENTRIES, {
    strict: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts", "lib.dom.d.ts", "lib.dom.iterable.d.ts"],
    types: [],
  }));
  /** @param {import("esbuild").PluginBuild} build */
  const setup = (build) =>
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = path === HELPER ? undefined : typed.getSourceFile(path);
      return file && { contents: rewrite(file, typed.getTypeChecker()), loader: "ts" };
    });
  return { inject: [HELPER], plugins: [{ name: "unshadow", setup }] };
}
