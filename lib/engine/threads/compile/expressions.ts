/**
 * Compiles expressions, in JavaScript's own order of evaluation.
 * Every half-computed value gets a register, so none is hidden while the thread is paused.
 * @module
 */
import type * as js from "acorn";
import { Group, SharedFunction } from "../group.js";
import { CONSOLE } from "../run/console.js";
import { isIteratorKey, iteratorMethodOf } from "../run/cursors.js";
import { NO_RANDOM } from "../run/globals.js";
import { CLASS, defineAccessor } from "../run/instances.js";
import { PARTS, type Callable, type Runner } from "../run/values.js";
import { SharedCollection } from "../sync/collection.js";
import { text, THIS, type Builder, type Operand } from "./builder.js";
import type { Label } from "./code.js";
import { bind, drain, keyOf, openCursor, reference } from "./patterns.js";
import { load } from "./variables.js";
import { yielding } from "./yields.js";

/** When the right side of each short-circuiting operator runs. */
const GOES_ON: Record<string, (left: Operand) => string> = {
  "&&": (left) => left,
  "||": (left) => `!${left}`,
  "??": (left) => `${left} == null`,
};

export function expression(b: Builder, node: js.Expression | js.PrivateIdentifier): Operand {
  return b.at(node, () => {
    switch (node.type) {
      case "Identifier":
        return load(b, node);
      case "ThisExpression":
        return THIS;
      case "PrivateIdentifier":
        return text(b.unit.context?.type[CLASS].privateKeys.get(`#${node.name}`) ?? unsupported(b, node));
      case "Literal":
        return literal(b, node);
      case "TemplateLiteral":
        return template(b, node);
      case "ArrayExpression":
        return b.compute(list(b, node.elements));
      case "ObjectExpression":
        return object(b, node);
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        return b.closure(node);
      case "UnaryExpression":
        return unary(b, node);
      case "UpdateExpression":
        return update(b, node);
      case "BinaryExpression":
        return binary(b, node);
      case "LogicalExpression":
        return logical(b, node);
      case "ConditionalExpression":
        return conditional(b, node);
      case "AssignmentExpression":
        return assignment(b, node);
      case "SequenceExpression":
        return node.expressions.map((inner) => expression(b, inner)).at(-1)!;
      case "MemberExpression":
      case "CallExpression":
        return link(b, node).value;
      case "ChainExpression":
        return chain(b, node);
      case "YieldExpression":
        return yielding(b, node);
      case "NewExpression":
        return b.call("m.syntax.construct", "undefined", list(b, [node.callee, ...node.arguments]));
      default:
        return unsupported(b, node);
    }
  });
}

export function unsupported(b: Builder, node: js.Node): never {
  if (node.type.startsWith("Class"))
    b.unit.refuse(node, "a body cannot define a class. Define it outside, at the top of the file or of a cell.");
  if (node.type === "PrivateIdentifier")
    b.unit.refuse(node, "only the methods of its own class can use a #private member here.");
  if (node.type === "Super")
    b.unit.refuse(node, "super is for super(…), super.method(…) and super.getter, in a class that extends another.");
  const words = node.type.replace(/(?<!^)[A-Z]/g, " $&").toLowerCase();
  return b.unit.refuse(node, `a body cannot contain this ${words}. Use plain functions, objects and arrays.`);
}

function literal(b: Builder, node: js.Literal): Operand {
  if (node.regex) return b.compute(`new RegExp(${text(node.regex.pattern)}, ${text(node.regex.flags)})`);
  return typeof node.value === "string" ? text(node.value) : `(${node.raw})`;
}

function template(b: Builder, { quasis, expressions }: js.TemplateLiteral): Operand {
  const result = b.compute(text(quasis[0].value.cooked!));
  expressions.forEach((inner, index) => {
    const part = b.pausing(`${b.unit.constant(textOf)}(m, ${expression(b, inner)})`);
    b.compute(`${result}.concat(${part}, ${text(quasis[index + 1].value.cooked!)})`, result);
  });
  return result;
}

/** A shared object's own toString takes steps, so JavaScript cannot be left to call it. */
function textOf(thread: Runner, value: unknown): unknown {
  const method = value instanceof Group && (value.type?.prototype.toString as Callable | undefined);
  return method && PARTS in method ? thread.call(method, value, []) : value;
}

/** JavaScript for an array of these elements. */
function list(b: Builder, elements: (js.Expression | js.SpreadElement | null)[]): string {
  if (elements.every((element) => element && element.type !== "SpreadElement")) {
    return `[${elements.map((element) => expression(b, element as js.Expression))}]`;
  }
  const array = b.compute("[]");
  for (const element of elements) {
    if (!element) b.emit("plain", `${array}.length++`);
    else if (element.type !== "SpreadElement") b.emit("plain", `${array}.push(${expression(b, element)})`);
    else b.at(element, () => drain(b, openCursor(b, expression(b, element.argument)), array));
  }
  return array;
}

function object(b: Builder, node: js.ObjectExpression): Operand {
  const result = b.compute("{}");
  const hasAccessor = node.properties.some((one) => one.type === "Property" && one.kind !== "init");
  for (const property of node.properties) {
    if (property.type === "Property" && property.kind !== "init") {
      const args = [result, keyOf(b, property), text(property.kind), expression(b, property.value)];
      b.emit("plain", `${b.unit.constant(defineAccessor)}(${args})`);
      continue;
    }
    // A later field of the same name replaces a setter, and does not call it.
    const part = hasAccessor ? b.compute("{}") : result;
    if (property.type === "Property")
      b.pausing(`m.set(${part}, ${keyOf(b, property)}, ${expression(b, property.value)})`);
    else b.call("m.syntax.spread", "undefined", `[${part}, ${expression(b, property.argument)}]`);
    if (hasAccessor) b.emit("plain", `Object.assign(${result}, ${part})`);
  }
  return result;
}

const typeOf = (value: unknown): string => (value instanceof SharedFunction ? "function" : typeof value);

function unary(b: Builder, { operator, argument }: js.UnaryExpression): Operand {
  if (operator === "typeof") return b.compute(`${b.unit.constant(typeOf)}(${expression(b, argument)})`);
  if (operator !== "delete") return b.compute(`${operator} ${expression(b, argument)}`);
  if (argument.type !== "MemberExpression")
    b.unit.refuse(argument, "delete needs a plain property here, as in delete a.b.");
  const owner = expression(b, argument.object as js.Expression);
  const key = keyOf(b, argument);
  return b.pausing(`m.delete(${owner}, ${key})`);
}

function update(b: Builder, { operator, argument, prefix }: js.UpdateExpression): Operand {
  const place = reference(b, argument);
  const old = b.compute(`-(-${place.load()})`); // Makes a number of it, and leaves a BigInt alone.
  const changed = b.compute(old);
  b.compute(`${operator}${changed}`, changed);
  place.store(changed);
  return prefix ? changed : old;
}

function isA(value: unknown, type: typeof Object | typeof Array): boolean {
  if (value instanceof SharedCollection) return value.blank() instanceof type;
  if (!(value instanceof Group)) return value instanceof type;
  return (value.isArray ? [] : Object.create(value.type?.prototype ?? Object.prototype)) instanceof type;
}

function binary(b: Builder, node: js.BinaryExpression): Operand {
  const left = expression(b, node.left as js.Expression);
  const right = expression(b, node.right);
  if (node.operator === "in") return b.pausing(`m.has(${right}, ${left})`);
  if (node.operator === "instanceof") return b.compute(`${b.unit.constant(isA)}(${left}, ${right})`);
  return b.compute(`${left} ${node.operator} ${right}`);
}

function logical(b: Builder, { left, operator, right }: js.LogicalExpression): Operand {
  const result = b.compute(expression(b, left));
  b.when(GOES_ON[operator](result), () => b.compute(expression(b, right), result));
  return result;
}

function conditional(b: Builder, { test, consequent, alternate }: js.ConditionalExpression): Operand {
  const result = b.register();
  const done = b.label();
  b.when(expression(b, test), () => {
    b.compute(expression(b, consequent), result);
    b.jump(done);
  });
  b.compute(expression(b, alternate), result);
  b.place(done);
  return result;
}

function assignment(b: Builder, { left, operator, right }: js.AssignmentExpression): Operand {
  const result = b.register();
  if (operator === "=") {
    bind(b, left, () => b.compute(expression(b, right), result), "assign");
    return result;
  }
  const place = reference(b, left);
  const combine = operator.slice(0, -1);
  b.compute(place.load(), result);
  if (combine in GOES_ON) b.when(GOES_ON[combine](result), () => place.store(b.compute(expression(b, right), result)));
  else place.store(b.compute(`${result} ${combine} ${expression(b, right)}`, result));
  return result;
}

function chain(b: Builder, node: js.ChainExpression): Operand {
  const result = b.compute("undefined");
  const givenUp = b.label();
  b.compute(link(b, node.expression, givenUp).value, result);
  b.place(givenUp);
  return result;
}

/** One link of `a.b(c).d`. A `?.` that finds nothing jumps to `givenUp`. */
function link(b: Builder, node: js.Expression, givenUp?: Label): { value: Operand; self: Operand } {
  if (node.type !== "MemberExpression" && node.type !== "CallExpression")
    return { value: expression(b, node), self: "undefined" };
  return b.at(node, () => {
    if ((node.type === "MemberExpression" ? node.object : node.callee).type === "Super") return inherited(b, node);
    const outer = node.type === "MemberExpression" && outsideMember(b, node);
    if (outer) return { value: outer, self: "undefined" };
    const { value, self } = link(
      b,
      (node.type === "MemberExpression" ? node.object : node.callee) as js.Expression,
      givenUp,
    );
    if (node.optional) b.jumpIf(`${value} == null`, givenUp!);
    if (node.type === "CallExpression")
      return { value: b.call(value, self, list(b, node.arguments)), self: "undefined" };
    if (isIteratorKey(node.property))
      return { value: b.pausing(`${b.unit.constant(iteratorMethodOf)}(m, ${value})`), self: value };
    return { value: b.get(value, keyOf(b, node)), self: value };
  });
}

/** `super.name` or `super(…)`. */
function inherited(b: Builder, node: js.MemberExpression | js.CallExpression): { value: Operand; self: Operand } {
  const { type, isStatic } = b.unit.context ?? {};
  const parent = type?.[CLASS].parent;
  if (!parent) return unsupported(b, node.type === "MemberExpression" ? node.object : node.callee);
  if (node.type === "CallExpression") {
    const args = `[${b.unit.constant(type)}, ${THIS}, ${list(b, node.arguments)}]`;
    return { value: (b.call("m.syntax.inherit", "undefined", args), THIS), self: "undefined" };
  }
  const [owner, key] = [b.unit.constant(isStatic ? parent : parent.prototype), keyOf(b, node)];
  return { value: b.pausing(`m.member(${THIS}, ${key}, ${owner}[${key}])`), self: THIS };
}

/** Refuses Math.random before it ever runs, and sees through the way in which Vitest spells an imported name. */
function outsideMember(b: Builder, node: js.MemberExpression): Operand | undefined {
  const { object: owner, property, computed } = node;
  if (computed || owner.type !== "Identifier" || b.unit.variableOf(owner)) return undefined;
  if (owner.name === "Math" && property.type === "Identifier" && property.name === "random")
    b.unit.refuse(node, NO_RANDOM);
  if (owner.name === "console" && property.type === "Identifier" && !Object.hasOwn(CONSOLE, property.name))
    b.unit.refuse(
      node,
      `a body has no console.${property.name}. Use console.log for a remark, or t.assert for a test.`,
    );
  return /^__vi\w*_import_\d+__$/.test(owner.name) ? b.unit.outside((property as js.Identifier).name, node) : undefined;
}
