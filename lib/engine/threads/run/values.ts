/**
 * The values that a running body holds besides JavaScript's own: its functions,
 * the variables that they capture, and its frames. None of them hides any state.
 * @module
 */
import type { Node } from "acorn";
import { BuridanError } from "../../../core/errors.js";
import type { Operation, Value } from "../operations.js";
import type { LocatedFunction } from "../sources.js";

export type AnyFunction = (...args: never[]) => unknown;

/** Returned in place of a value that is not there yet: a step or a call must happen first. */
export const PAUSE = Symbol("pause");

/** What a `let` or a `const` holds before its declaration has run. */
export const UNSET = Symbol("unset");

/** A variable that an inner function shares with its owner. If threads come to share it, a group takes its place. */
export class Box {
  value: unknown;
  /** Only for one that may change. */
  readonly name: string | undefined;

  constructor(value: unknown, name?: string) {
    this.value = value;
    this.name = name;
  }
}

export interface Site {
  listing: LocatedFunction;
  node: Node;
}

/** A compiled function. The arrays are indexed by the instruction's number. */
export interface Code {
  run(thread: Runner, frame: Frame): void;
  registers: number;
  isArrow: boolean;
  /** The reader's outermost function around this one. Undefined for the library's own code. */
  listing?: LocatedFunction;
  sites: (Site | undefined)[];
  targets: number[];
  handlers: (number | undefined)[];
  /** Set where a handler only closes iterators: the registers that may have those. */
  closes: (number[] | undefined)[];
  /** Set where nothing follows an instruction but returning its value, or returning nothing. */
  tails: ("returned" | "discarded" | undefined)[];
  /** The reader's variables, each with the stretch of text in which it has its register. */
  variables: { name: string; register: number; start: number; end: number }[];
  /** The registers that may yet be read by a frame that is paused at `pc`. */
  liveAt(pc: number): number[];
}

/** One call in progress. */
export interface Frame {
  code: Code;
  /** The number of the current instruction. */
  pc: number;
  /** The registers: every variable and every half-computed value. */
  r: unknown[];
  /** It took the place of a caller that would have returned nothing. */
  discards: boolean;
}

export interface ClosureParts {
  code: Code;
  boxes: Box[];
  /** An arrow function's `this`. */
  self: unknown;
}

/** What an intrinsic may do with the thread that calls it. */
export interface Runner {
  /** Its last request. */
  readonly op: Operation;
  /** How many atomic blocks it is inside. */
  atomicDepth: number;
  /** How many `t.idle` blocks it is inside. Blocked there, it has no need to go on. */
  idleDepth: number;
  /** Whether a lock's thread has come to its critical section in this round. */
  hasEntered: boolean;
  /** Whether it runs `shared`, before there is any memory. */
  readonly isSettingUp: boolean;
  /** Whether it runs a method for a condition. */
  readonly isGlancing: boolean;
  /** Undefined in an engine that has no heap. */
  readonly allocator: { heap: object; expectLoan?(): void } | undefined;
  readonly frames: Frame[];
  /** Where `console.log` leaves its words, if anyone will read them. */
  remarks: string[] | undefined;
  /** `chained(step, owner, args)` calls a method, and then gives its owner. For the others, see the prelude. */
  readonly syntax: Record<"chained" | "onCopy" | "iterate" | "advance", Callable>;
  /** Where it is in the reader's own code. */
  site(): Site | undefined;
  request(op: Operation, cell?: number, value?: Value, extra?: Value): typeof PAUSE;
  /** As `request`, with values that may be the thread's own objects. Those are shared from here on. */
  hand(op: Operation, cell: number, value: unknown, extra?: unknown): typeof PAUSE;
  /** `moved` gains each object that this shares, with its shared form. */
  share(values: unknown[], moved?: Map<unknown, unknown>): Value[];
  get(from: unknown, key: unknown): unknown;
  set(into: unknown, key: unknown, value: unknown): unknown;
  call(fn: Callable, self: unknown, args: unknown[]): unknown;
  return(value: unknown): void;
  turn(): void;
  callWithoutSteps(fn: Callable, self: unknown, args: unknown[]): unknown;
}

/** A function of ours that works on the thread itself, such as `t.fence`. */
export type Intrinsic = (thread: Runner, args: unknown[], self: unknown) => unknown;

export const PARTS = Symbol("parts");
export const INTRINSIC = Symbol("intrinsic");
export const SIGNATURE = Symbol("signature");
export type Callable = ((...args: unknown[]) => unknown) & {
  [PARTS]?: ClosureParts;
  [INTRINSIC]?: Intrinsic;
  /** Set for an operation of `t` or of a primitive. */
  [SIGNATURE]?: Signature;
};

export interface Signature {
  name: string;
  /** The most arguments that it takes, and what to tell a caller who gives more. */
  most: number;
  remedy: string;
}

/** Marks `t`, and any copy of it. */
export const IS_HANDLE = Symbol("handle");

/** The thread whose code is running, for when a built-in such as `sort` calls a body's function. */
export const running: { thread?: Runner } = {};

function callable(): Callable {
  return function callback(this: unknown, ...args: unknown[]): unknown {
    return running.thread!.callWithoutSteps(callback, this, args);
  };
}

export function closure(parts: ClosureParts): Callable {
  const fn = callable();
  fn[PARTS] = parts;
  return fn;
}

export function intrinsic(work: Intrinsic): Callable {
  const fn = callable();
  fn[INTRINSIC] = work;
  return fix(fn);
}

/** Makes a call with more than `most` arguments an error, since JavaScript would drop them unseen. */
export function operation(name: string, most: number, fn: Callable, remedy = "Leave it out."): Callable {
  fn[SIGNATURE] = { name, most, remedy };
  return Object.defineProperty(fn, Symbol.toPrimitive, {
    value() {
      throw new BuridanError(`${name} is named here, but not called. Write ${name}(…).`);
    },
  });
}

const fixed = new WeakSet<object>();
let noted: Set<object> | undefined;

/** Marks a value that no body can change, so that its identity is all there is to know about it. */
export function fix<T extends object>(value: T): T {
  fixed.add(value);
  noted?.add(value);
  return value;
}

/** Gives what `work` returns, and all that it has fixed, in order. */
export function fixedDuring<T>(work: () => T): [T, object[]] {
  const all = (noted = new Set<object>());
  try {
    return [work(), [...all]];
  } finally {
    noted = undefined;
  }
}

/** For each copy that threads have of something outside them, what it is a copy of. */
export const originals = new WeakMap<object, unknown>();

export function isFixed(value: unknown): boolean {
  return fixed.has(value as object);
}

/** Undefined unless it is a compiled function. */
export const partsOfFunction = (value: unknown): ClosureParts | undefined =>
  typeof value === "function" ? (value as Callable)[PARTS] : undefined;
