/**
 * JavaScript shows neither what a function has captured nor an object's #private fields, and the compiler needs both.
 * So our hosts add a few words to the code that they run, on the same lines:
 *
 *     const adds = (item) => (s) => s==="buridan.captured"?{item:()=>item}: s.items.push(item);
 *
 * A function gets such a peephole if it has captured something and has a parameter, and a class if it has #private fields.
 * @module
 */
import {
  tokenizer,
  tokTypes,
  type AnyNode,
  type AssignmentProperty,
  type Function as FunctionNode,
  type ObjectPattern,
} from "acorn";
import MagicString from "magic-string";
import { PEEPHOLE } from "./classes.js";
import { mentionsFromOutside } from "./scopes.js";
import { keyOf } from "./slips/reading.js";
import { CAPTURED, classesIn, functionsIn, type Source } from "./sources.js";

/** A source's JavaScript as it is to be run. Its slices go by the places in `source.js`. */
export function withPeepholes(source: Source): MagicString {
  const js = new MagicString(source.js);
  for (const { node } of functionsIn(source)) {
    const parameter = doorOf(node);
    const names = parameter ? capturedNames(source, node) : [];
    if (names.length === 0) continue;
    const [asked, answer] = [`${parameter}==="${CAPTURED}"`, `{${names.map((name) => `${name}:()=>${name}`)}}`];
    if (node.body.type === "BlockStatement") js.appendLeft(node.body.start + 1, `if(${asked})return${answer};`);
    else js.appendLeft(afterArrow(source.js, node), `${asked}?${answer}:`);
  }
  for (const { node } of source.js.includes("#") ? classesIn(source) : []) {
    const fields = node.body.body.flatMap((one) =>
      one.type === "PropertyDefinition" && !one.static && one.key.type === "PrivateIdentifier" ? [one.key.name] : [],
    );
    const answer = `{${fields.map((name) => `"#${name}":o.#${name}`)}}`;
    if (fields.length > 0) js.appendLeft(node.body.start + 1, `static[Symbol.for("${PEEPHOLE}")](o){return${answer}}`);
  }
  return js;
}

/** The variable at which a peephole listens. Only a function that answers at once has one. */
export const doorOf = ({ async, generator, params }: FunctionNode): string | undefined =>
  async || generator ? undefined : params.flatMap(namesIn)[0];

/** The argument that gives CAPTURED to each of a parameter's `namesIn`. So no default value is worked out. */
export function knockFor(pattern: AnyNode | null): unknown {
  if (pattern?.type === "AssignmentPattern") return knockFor(pattern.left);
  if (pattern?.type === "ArrayPattern") return pattern.elements.map(knockFor);
  if (pattern?.type !== "ObjectPattern") return CAPTURED;
  return Object.fromEntries(namedParts(pattern).map((one) => [keyOf(one), knockFor(one.value)]));
}

function namesIn(pattern: AnyNode | null): string[] {
  if (pattern?.type === "AssignmentPattern") return namesIn(pattern.left);
  if (pattern?.type === "ArrayPattern") return pattern.elements.flatMap(namesIn);
  if (pattern?.type === "ObjectPattern") return namedParts(pattern).flatMap(({ value }) => namesIn(value));
  return pattern?.type === "Identifier" ? [pattern.name] : [];
}

const namedParts = ({ properties }: ObjectPattern): AssignmentProperty[] =>
  properties.filter((one): one is AssignmentProperty => one.type === "Property" && keyOf(one) !== undefined);

/** Those at the top level can be looked up without help. */
function capturedNames(source: Source, node: FunctionNode): string[] {
  const variables = mentionsFromOutside({ source, node }).flatMap(({ resolved }) => resolved ?? []);
  const inner = variables.filter(({ scope, defs }) => scope.type !== "module" && defs.length > 0);
  return [...new Set(inner.map(({ name }) => name))];
}

/** An arrow's body may start with a bracket that is not part of its node. */
export function afterArrow(js: string, { start, params, body }: FunctionNode): number {
  const from = params.at(-1)?.end ?? start;
  const tokens = [...tokenizer(js.slice(from, body.start), { ecmaVersion: "latest" })];
  return from + tokens.find(({ type }) => type === tokTypes.arrow)!.end;
}
