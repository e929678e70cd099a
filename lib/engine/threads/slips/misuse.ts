/**
 * Slips that JavaScript would give a meaning, and that no run can notice: `!s.flags` is false, `s.m === 1` is false,
 * and `s.m.wait;` does nothing. Bodies and conditions alike are held to these rules.
 * @module
 */
import type { AnyNode, BinaryExpression, CallExpression, MemberExpression } from "acorn";
import { findNodeAt } from "acorn-walk";
import { didYouMean } from "../../../core/nearest.js";
import { quote } from "../../../core/options.js";
import { pathTo } from "../../../core/strict.js";
import { NO_GENERATOR_BODY } from "../run/generators.js";
import { isFunction, keyOf, methodOf, type Reading } from "./reading.js";

export interface Slip {
  node: AnyNode;
  problem: string;
}

const TAKES_A_TEST = /^(filter|some|every|find(Last)?(Index)?)$/;
const EVIDENT_VALUES = /^(Literal|TemplateLiteral|(Unary|Binary|Update|Array|Object)Expression)$/;

/** The slip that this very node makes, if any. */
export function misuseIn(reading: Reading, node: AnyNode): Slip | undefined {
  const asValue = (inner?: AnyNode | null): Slip | undefined => (inner ? usedAsValue(reading, inner) : undefined);
  switch (node.type) {
    case "IfStatement":
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
    case "ConditionalExpression":
      return asValue(node.test);
    case "SwitchStatement":
      return reading.meaningOf(node.discriminant)?.kind === "many" &&
        node.cases.every(({ test }) => test?.type !== "Literal")
        ? undefined
        : asValue(node.discriminant);
    case "UnaryExpression":
      return ["typeof", "void", "delete"].includes(node.operator) ? undefined : asValue(node.argument);
    case "LogicalExpression":
      return node.operator === "??" || isGuard(reading, node.left, node.right) ? undefined : asValue(node.left);
    case "BinaryExpression":
      return misusedOperand(reading, node);
    case "AssignmentExpression":
      return ["=", "??=", "||=", "&&=", "+="].includes(node.operator) ? undefined : asValue(node.right);
    case "CallExpression":
      return (
        asValue(testIn(reading, node)) ??
        silentTest(node) ??
        emptyAssertion(reading, node) ??
        generatorAsBlock(reading, node)
      );
    case "MemberExpression":
      return missingMember(reading, node);
    case "ExpressionStatement":
      return (
        uncalled(reading, node.expression, ["operation", "function"]) ?? droppedGenerator(reading, node.expression)
      );
    case "ReturnStatement":
      return node.argument ? uncalled(reading, node.argument, ["operation"]) : undefined;
    case "ArrowFunctionExpression":
      return uncalled(reading, node.body, ["operation"]);
    case "VariableDeclarator": {
      const isUnused =
        node.id.type === "Identifier" && !reading.variableOf(node.id)?.references.some((one) => one.isRead());
      return isUnused && node.init ? uncalled(reading, node.init, ["operation"]) : undefined;
    }
    default:
      return undefined;
  }
}

/** The parts of an expression that can become its value. */
function endsOf(node: AnyNode): AnyNode[] {
  if (node.type === "LogicalExpression") return endsOf(node.right);
  if (node.type === "SequenceExpression") return endsOf(node.expressions.at(-1)!);
  return node.type === "ConditionalExpression" ? [...endsOf(node.consequent), ...endsOf(node.alternate)] : [node];
}

function uncalled(reading: Reading, node: AnyNode, kinds: string[]): Slip | undefined {
  const end = endsOf(node).find((one) => kinds.includes(reading.meaningOf(one)?.kind ?? ""));
  if (!end) return undefined;
  if (isFunction(end)) return { node: end, problem: "this function is never called. Write what it computes instead." };
  const text = reading.textOf(end);
  return { node: end, problem: `${text} is named here, but not called. Write ${text}(…).` };
}

function isGenerator(reading: Reading, node: AnyNode): boolean {
  const fn = reading.meaningOf(node)?.text?.node;
  return isFunction(fn) && fn.generator;
}

function droppedGenerator(reading: Reading, node: AnyNode): Slip | undefined {
  if (node.type !== "CallExpression" || !isGenerator(reading, node.callee)) return undefined;
  return { node, problem: `this makes a generator, and never runs it. Loop over it, or leave out its * and yield.` };
}

/** As in `t.atomic(function* () { … })`. */
function generatorAsBlock(reading: Reading, call: CallExpression): Slip | undefined {
  const [block] = call.arguments;
  if (!block || !/^(atomic|critical|idle|spawn)$/.test(methodOf(call)) || !isGenerator(reading, block))
    return undefined;
  return reading.meaningOf(call.callee)?.kind === "operation" ? { node: block, problem: NO_GENERATOR_BODY } : undefined;
}

function usedAsValue(reading: Reading, node: AnyNode): Slip | undefined {
  for (const end of endsOf(node)) {
    const { kind, sample, mayBeAbsent } = reading.meaningOf(end) ?? {};
    if (mayBeAbsent) continue;
    if (kind === "operation" || kind === "function") return uncalled(reading, end, [kind]);
    if (kind !== "many") continue;
    const text = reading.textOf(end);
    const [key] = sample instanceof Map || sample instanceof Set ? ["size"] : Object.keys(sample as object);
    const part = `${pathTo(text, key ?? "")}${typeof Object(sample)[key] === "function" ? "()" : ""}`;
    const remedy = Array.isArray(sample) ? `${text}[0], ${text}.length or ${text}.some(…)` : part;
    const what = Array.isArray(sample) ? "a whole array" : "not a single cell";
    return { node: end, problem: `${text} is ${what}, and is used here as one value. Did you mean ${remedy}?` };
  }
  return undefined;
}

/** As in `s.node[i] && s.node[i].next`, which is needless and harmless. */
function isGuard(reading: Reading, left: AnyNode, right: AnyNode): boolean {
  const looksInside = (sign: string): boolean => reading.textOf(right).includes(reading.textOf(left) + sign);
  return reading.meaningOf(left)?.kind === "many" && [".", "[", "?."].some(looksInside);
}

function misusedOperand(reading: Reading, { operator, left, right }: BinaryExpression): Slip | undefined {
  if (operator === "in" || operator === "instanceof") return undefined;
  const misused = (one: AnyNode, other: AnyNode): Slip | undefined => {
    const isFine = /^[=!]=/.test(operator) ? mayBeSame(reading, one, other) : operator === "+" && isText(other);
    return isFine ? undefined : usedAsValue(reading, one);
  };
  return misused(left, right) ?? misused(right, left);
}

/** Asking whether two things are one and the same is fine, as in `fork === s.forks[0]`, unless they cannot be. */
function mayBeSame(reading: Reading, one: AnyNode, other: AnyNode): boolean {
  const kind = reading.meaningOf(other)?.kind;
  if (EVIDENT_VALUES.test(other.type) || kind === "scalar") return false;
  if (kind === "outside") return reading.meaningOf(one)?.kind === "function";
  if (one.type !== "MemberExpression" || other.type !== "MemberExpression" || one.computed || other.computed)
    return true;
  return reading.textOf(one.object) !== reading.textOf(other.object);
}

function isAssertion(reading: Reading, call: CallExpression): boolean {
  return methodOf(call) === "assert" && reading.meaningOf(call.callee)?.kind === "operation";
}

/** As in `t.assert(s.x = 1)` and `t.assert("s.x === 1")`, which cannot fail. */
function emptyAssertion(reading: Reading, call: CallExpression): Slip | undefined {
  const [test] = call.arguments;
  if (!test || !isAssertion(reading, call)) return undefined;
  if (test.type === "AssignmentExpression" && test.right.type === "Literal")
    return { node: test, problem: "this assertion assigns, and does not compare. Write === instead." };
  if (!isText(test) && test.type !== "ArrayExpression" && test.type !== "ObjectExpression") return undefined;
  return { node: test, problem: `${reading.textOf(test)} always counts as true. Give t.assert a condition first.` };
}

const isText = (node: AnyNode): boolean =>
  node.type === "TemplateLiteral" || (node.type === "Literal" && typeof node.value === "string");

/** What a call takes as true or false: an assertion's condition, or the result of the function given to `some`. */
function testIn(reading: Reading, call: CallExpression): AnyNode | undefined {
  const [first] = call.arguments;
  if (isAssertion(reading, call) || (call.callee.type === "Identifier" && call.callee.name === "Boolean")) return first;
  return first?.type === "ArrowFunctionExpression" && TAKES_A_TEST.test(methodOf(call)) ? first.body : undefined;
}

/** As in `s.flags.some((up) => { up; })`, which is false whatever the flags are. */
function silentTest(call: CallExpression): Slip | undefined {
  const [test] = call.arguments;
  const hasBlock = TAKES_A_TEST.test(methodOf(call)) && isFunction(test) && test.body.type === "BlockStatement";
  if (!hasBlock || findNodeAt(test, undefined, undefined, "ReturnStatement")) return undefined;
  return {
    node: test,
    problem: `the test given to ${methodOf(call)} returns nothing, which counts as false. Add return.`,
  };
}

/** The run itself finds what a record or a primitive lacks, and an index that is out of range. */
function missingMember(reading: Reading, node: MemberExpression): Slip | undefined {
  const { kind, sample } = reading.meaningOf(node.object) ?? {};
  if (sample instanceof Map || sample instanceof Set) {
    if ((keyOf(node) ?? "") in sample) return undefined;
    const owner = reading.textOf(node.object);
    const remedy = `Use ${owner}.${sample instanceof Map ? "get" : "has"}(…) or ${owner}.size.`;
    return {
      node,
      problem: `${reading.textOf(node)} does not exist: ${owner} is a ${sample.constructor.name}. ${remedy}`,
    };
  }
  if (kind !== "scalar" && !Array.isArray(sample)) return undefined;
  const key = keyOf(node);
  const model = Object(sample) as object;
  const isIndex = key === undefined || /^\d+$/.test(key);
  if ((isIndex ? "length" : key) in model) return undefined;
  const owner = reading.textOf(node.object);
  const what = Array.isArray(sample) ? "an array" : `one value, at first ${quote(sample)}`;
  const names = Object.getOwnPropertyNames(Object.getPrototypeOf(model));
  const hint = isIndex ? "" : didYouMean(key, names, `${owner}.`);
  return { node, problem: `${reading.textOf(node)} does not exist: ${owner} is ${what}.${hint}` };
}
