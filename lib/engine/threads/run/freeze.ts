/**
 * Turns a paused thread into a string, and a string back into a thread.
 *
 * Two threads get the same string only if all that their live registers reach
 * is the same, down to which objects are one and the same. The checker carries on
 * from the thawed string, never from the original, so nothing can ride along unseen.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { Group } from "../group.js";
import { addressOf } from "../heap/address.js";
import { settle, settled } from "../heap/settled.js";
import { isRecord } from "../operations.js";
import { Primitive } from "../sync/primitive.js";
import { ArrayCursor, CollectionCursor, IteratorCursor } from "./cursors.js";
import { ERRORS } from "./errors.js";
import { FRAME, GeneratorObject } from "./generators.js";
import { Accessor, classOf, defineField, ownFields } from "./instances.js";
import { Thread } from "./thread.js";
import { Box, closure, isFixed, PARTS, type Callable, type ClosureParts, type Code } from "./values.js";

/** How to take one type of object apart, and put it together again. `blank` exists because objects can form cycles. */
interface Shape<T> {
  fits(value: object): boolean;
  parts(value: T): unknown[];
  blank(): T;
  fill(value: T, parts: never[]): unknown;
}

const shape = <T>(definition: Shape<T>): Shape<object> => definition as unknown as Shape<object>;

const SHAPES = [
  shape({ fits: isRecord, parts: () => [], blank: () => ({}), fill: () => {} }),
  shape({
    fits: Array.isArray,
    parts: (array) => [array.length],
    blank: (): unknown[] => [],
    fill: (array, [length]) => (array.length = length),
  }),
  shape({ fits: (value) => value instanceof Box, parts: () => [], blank: () => new Box(undefined), fill: () => {} }),
  shape({
    fits: (value) => value instanceof ArrayCursor,
    parts: () => [],
    blank: () => new ArrayCursor(),
    fill: () => {},
  }),
  shape<object>({
    fits: (value) => classOf(value) !== undefined,
    parts: (object) => [
      Object.getPrototypeOf(object),
      ...ownFields(object)
        .filter(([key]) => !Object.prototype.propertyIsEnumerable.call(object, key))
        .flat(),
    ],
    blank: () => ({}),
    fill(object, [prototype, ...hidden]) {
      Object.setPrototypeOf(object, prototype);
      for (let at = 0; at < hidden.length; at += 2) defineField(object, hidden[at], hidden[at + 1], false);
    },
  }),
  shape<Callable>({
    fits: (value) => PARTS in value,
    parts: ({ [PARTS]: parts }) => [parts!.code, parts!.self, ...parts!.boxes],
    blank: () => closure({} as ClosureParts),
    fill: (fn, [code, self, ...boxes]) => (fn[PARTS] = { code, self, boxes }),
  }),
  shape<Set<unknown>>({
    fits: (value) => value instanceof Set,
    parts: (set) => [...set],
    blank: () => new Set(),
    fill: (set, items) => items.forEach((item) => set.add(item)),
  }),
  shape<Map<unknown, unknown>>({
    fits: (value) => value instanceof Map,
    parts: (map) => [...map],
    blank: () => new Map(),
    fill: (map, entries) => entries.forEach((entry) => map.set(entry[0], entry[1])),
  }),
  shape<RegExp>({
    fits: (value) => value instanceof RegExp,
    parts: (pattern) => [pattern.source, pattern.flags, pattern.lastIndex],
    blank: () => new RegExp(""),
    fill: (pattern, [source, flags, lastIndex]) => (pattern.compile(source, flags).lastIndex = lastIndex),
  }),
  ...ERRORS.map((Type) =>
    shape<Error>({
      fits: (value) => Object.getPrototypeOf(value) === Type.prototype,
      parts: (error) => [error.message, error.cause],
      blank: () => new Type("", { cause: undefined }),
      fill: (error, [message, cause]) => Object.assign(error, { message, cause }),
    }),
  ),
  ...[IteratorCursor, Accessor].map((Type) =>
    shape<object>({ fits: (value) => value instanceof Type, parts: () => [], blank: () => new Type(), fill: () => {} }),
  ),
  shape<GeneratorObject>({
    fits: (value) => value instanceof GeneratorObject,
    parts: (generator) => [generator[FRAME]],
    blank: () => new GeneratorObject(),
    fill: (generator, [frame]) => (generator[FRAME] = frame),
  }),
  // Last, because objects are filled in this order and a cursor needs its collection whole.
  shape<CollectionCursor>({
    fits: (value) => value instanceof CollectionCursor,
    parts: (cursor) => [cursor.items, cursor.mode, cursor.position()],
    blank: () => new CollectionCursor(),
    fill: (cursor, [items, mode, position]) => Object.assign(cursor, { items, mode }).seek(position),
  }),
];

/** Numbers, booleans and null stand for themselves. A string's first character says what the rest is. */
type Token = string | number | boolean | null;
type FrozenObject = [shape: number, parts: Token[], properties: [string, Token][], frozen: boolean, settled?: Token];
type FrozenFrame = [code: Token, pc: number, discards: boolean, live: Token[]];
type FrozenThread = [atomicDepth: number, idleDepth: number, hasEntered: boolean, FrozenFrame[], FrozenObject[]];

/** The text has no addresses, so it stays true when the heap's objects are renamed. */
export interface Frozen {
  text: string;
  /** The objects of the heap, and the parts of those, that the text has by their place in this list. */
  pointers: object[];
}

export class Freezer {
  /** Values that never change are stored once, and named by their number. */
  private readonly constants: unknown[] = [];
  private readonly numbers = new Map<unknown, number>();

  freeze(thread: Thread): Frozen {
    const objects = new Map<object, number>();
    const pointers: object[] = [];
    const token = (value: unknown): Token => this.token(value, objects, pointers);
    const frames = thread.frames.map(({ code, pc, discards, r }): FrozenFrame => [
      token(code),
      pc,
      discards,
      code.liveAt(pc).map((register) => token(r[register])),
    ]);
    const heap: FrozenObject[] = [];
    // `token` adds the objects that it meets, and a Map's loop goes on to those.
    for (const object of objects.keys()) {
      const index = SHAPES.findIndex(({ fits }) => fits(object));
      if (index < 0) throw unsavable(object, thread);
      const properties = object instanceof CollectionCursor ? [] : Object.entries(object);
      heap.push([
        index,
        SHAPES[index].parts(object).map(token),
        properties.map(([key, value]) => [key, token(value)]),
        Object.isFrozen(object),
      ]);
      if (settled.has(object)) heap.at(-1)!.push(token(settled.get(object)));
    }
    const { atomicDepth, idleDepth, hasEntered } = thread;
    return { text: JSON.stringify([atomicDepth, idleDepth, hasEntered, frames, heap]), pointers };
  }

  /** If it `passesFence`, all that it has written to its own objects has then reached memory. */
  thaw({ text, pointers }: Frozen, passesFence = false): Thread {
    const [atomicDepth, idleDepth, hasEntered, frames, heap] = JSON.parse(text) as FrozenThread;
    const objects = heap.map(([index]) => SHAPES[index].blank());
    const value = (token: Token): unknown => this.value(token, objects, pointers);
    for (const at of [...heap.keys()].sort((a, b) => heap[a][0] - heap[b][0])) {
      const [index, parts, properties, frozen, earlier] = heap[at];
      SHAPES[index].fill(objects[at], parts.map(value) as never[]);
      for (const [key, token] of properties) (objects[at] as Record<string, unknown>)[key] = value(token);
      if (frozen) Object.freeze(objects[at]);
      if (earlier) settled.set(objects[at], value(earlier) as Record<string, unknown>);
    }
    if (passesFence) objects.forEach(settle);
    const thread = new Thread();
    thread.atomicDepth = atomicDepth;
    thread.idleDepth = idleDepth;
    thread.hasEntered = hasEntered;
    thread.frames = frames.map(([codeToken, pc, discards, live]) => {
      const code = value(codeToken) as Code;
      const r = new Array<unknown>(code.registers);
      code.liveAt(pc).forEach((register, index) => (r[register] = value(live[index])));
      return { code, pc, r, discards };
    });
    return thread;
  }

  private token(value: unknown, objects: Map<object, number>, pointers: object[]): Token {
    if (typeof value === "string") return `'${value}`;
    if (typeof value === "bigint") return `b${value}`;
    if (typeof value === "number") return Object.is(value, -0) ? "n-0" : Number.isFinite(value) ? value : `n${value}`;
    if (typeof value === "boolean" || value === null) return value;
    if (addressOf(value)) {
      if (!pointers.includes(value!)) pointers.push(value!);
      return `*${pointers.indexOf(value!)}`;
    }
    if (
      value === undefined ||
      typeof value === "symbol" ||
      value instanceof Group ||
      value instanceof Primitive ||
      isFixed(value)
    ) {
      if (!this.numbers.has(value)) this.numbers.set(value, this.constants.push(value) - 1);
      return `k${this.numbers.get(value)}`;
    }
    if (!objects.has(value)) objects.set(value, objects.size);
    return `@${objects.get(value)}`;
  }

  private value(token: Token, objects: object[], pointers: object[]): unknown {
    if (typeof token !== "string") return token;
    const rest = token.slice(1);
    switch (token[0]) {
      case "'":
        return rest;
      case "b":
        return BigInt(rest);
      case "n":
        return Number(rest);
      case "k":
        return this.constants[Number(rest)];
      case "*":
        return pointers[Number(rest)];
      default:
        return objects[Number(rest)];
    }
  }
}

function unsavable(object: object, thread: Thread): BuridanError {
  const type = Object.prototype.toString.call(object).slice(8, -1);
  const problem = `the thread keeps a value (${type}) across this step that the checker cannot compare. Keep plain data instead.`;
  return new BuridanError(problem, thread.place());
}
