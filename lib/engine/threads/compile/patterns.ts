/**
 * Compiles whatever can stand on the left of `=`, and the walks over arrays that destructuring shares with loops.
 * @module
 */
import type { ArrayPattern, Expression, MemberExpression, ObjectPattern, Pattern, Property } from "acorn";
import { cursorOver, isIteratorKey, ITERATOR, itemsOf } from "../run/cursors.js";
import { text, type Builder, type Operand } from "./builder.js";
import { assign, initialise, load } from "./variables.js";

type Purpose = "declare" | "assign";

/** A place whose object and key have been worked out, so that `s.a[s.i]++` reads `s.i` once. */
export interface Reference {
  load(): Operand;
  store(value: Operand): void;
}

export function reference(b: Builder, node: Expression | Pattern): Reference {
  if (node.type === "Identifier") return { load: () => load(b, node), store: (value) => assign(b, node, value) };
  const member = node as MemberExpression;
  const object = b.expression(member.object as Expression);
  const key = keyOf(b, member);
  return { load: () => b.at(member, () => b.get(object, key)), store: (value) => b.set(object, key, value) };
}

export function keyOf(b: Builder, node: MemberExpression | Pick<Property, "type" | "key" | "computed">): Operand {
  const key = (node.type === "MemberExpression" ? node.property : node.key) as Expression;
  if (isIteratorKey(key)) return text(ITERATOR);
  return !node.computed && key.type === "Identifier" ? text(key.name) : b.expression(key);
}

/** `fetch` emits the value. It is called late, because JavaScript works out where a value goes before it gets the value. */
export function bind(b: Builder, node: Pattern, fetch: () => Operand, purpose: Purpose): void {
  if (node.type === "AssignmentPattern") return bind(b, node.left, () => withDefault(b, fetch(), node.right), purpose);
  if (node.type === "ArrayPattern") return bindArray(b, node, fetch(), purpose);
  if (node.type === "ObjectPattern") return bindObject(b, node, fetch(), purpose);
  if (node.type === "Identifier" && purpose === "declare") return initialise(b, node, fetch());
  const place = reference(b, node);
  place.store(fetch());
}

function withDefault(b: Builder, given: Operand, fallback: Expression): Operand {
  const value = b.compute(given);
  b.when(`${value} === undefined`, () => b.compute(b.expression(fallback), value));
  return value;
}

function bindArray(b: Builder, node: ArrayPattern, items: Operand, purpose: Purpose): void {
  const cursor = openCursor(b, items);
  const next = (): Operand => {
    const item = b.compute("undefined");
    b.when(hasMore(b, cursor), () => b.compute(takeItem(b, cursor), item));
    return item;
  };
  closing(b, cursor, () => {
    for (const element of node.elements) {
      if (!element) next();
      else if (element.type === "RestElement")
        bind(b, element.argument, () => drain(b, cursor, b.compute("[]")), purpose);
      else bind(b, element, next, purpose);
    }
  });
}

function bindObject(b: Builder, node: ObjectPattern, object: Operand, purpose: Purpose): void {
  const taken: Operand[] = [];
  for (const property of node.properties) {
    if (property.type === "RestElement") {
      bind(b, property.argument, () => b.call("m.syntax.rest", "undefined", `[${object}, [${taken}]]`), purpose);
    } else {
      const key = keyOf(b, property);
      taken.push(key);
      bind(b, property.value, () => b.at(property, () => b.get(object, key)), purpose);
    }
  }
}

export function openCursor(b: Builder, items: Operand): Operand {
  const listed = b.pausing(`${b.unit.constant(itemsOf)}(m, ${items})`);
  return b.compute(`${b.unit.constant(cursorOver)}(${listed})`);
}

/**
 * Emits `work`, and on each way out of it the closing of an iterator of the reader's. Any other cursor needs none. It
 * is then not kept alive for that, and a tail call or an uncaught error is as it would be without.
 */
export function closing(b: Builder, cursor: Operand, work: () => void): void {
  const open = b.compute(`${cursor}.source && ${cursor}`);
  const closes = [Number(open.slice(2, -1))];
  const outer = b.handler ? b.handler.closes : [];
  const close = (isThrowing = false): void =>
    b.when(open, () => b.call("m.syntax.close", "undefined", `[${open}, ${isThrowing}]`), { ...b.label(), closes });
  b.finally(work, close, { ...b.label(), closes: outer && [...outer, ...closes] });
}

/** JavaScript for whether a cursor has another item. */
export function hasMore(b: Builder, cursor: Operand): string {
  return `${cursor}.more(${b.pausing(`${cursor}.measure(m)`)})`;
}

export function takeItem(b: Builder, cursor: Operand): Operand {
  return b.compute(`${cursor}.shape(${b.pausing(`${cursor}.take(m)`)})`);
}

/** Appends all that a cursor has left to an array. */
export function drain(b: Builder, cursor: Operand, array: Operand): Operand {
  const again = b.place();
  b.when(hasMore(b, cursor), () => {
    b.emit("plain", `${array}.push(${takeItem(b, cursor)})`);
    b.jump(again);
  });
  return array;
}
