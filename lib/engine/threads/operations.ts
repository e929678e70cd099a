/**
 * Everything that a thread can ask of the world, each defined once: when it is
 * enabled, and what it does. The checker, the stepper and the timed simulator
 * differ only in the `World` that they pass in.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { quote } from "../../core/options.js";

export type Scalar = boolean | number | string | null;

export function isScalar(value: unknown): value is Scalar {
  return typeof value === "number" || typeof value === "boolean" || typeof value === "string" || value === null;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** What a cell holds: a scalar, or a pointer to something shared. A blank cell is `undefined`. */
export type Value = Scalar | object | undefined;

/** The hidden cells of a primitive, such as a semaphore, hold lists. */
export type Stored = Value | readonly Value[];

export type OperationKind =
  | "start"
  | "read"
  | "write"
  | "exchange"
  | "compareExchange"
  | "add"
  | "fence"
  | "atomic"
  | "enter"
  | "leave"
  | "choose"
  | "assert"
  | "progress"
  | "wait"
  | "tryWait"
  | "signal"
  | "lock"
  | "tryLock"
  | "unlock"
  | "enterMonitor"
  | "leaveMonitor"
  | "waitCondition"
  | "signalCondition"
  | "broadcast"
  | "hasWaiters"
  | "arrive"
  | "send"
  | "receive"
  | "select"
  | "timedWait"
  | "collection"
  | "spawn"
  | "join"
  | "finish"
  | "interrupt"
  | "return"
  | "mask"
  | "unmask"
  | "raise"
  | "halt";

/** Not steps: what a thread tells the engine on its way to the next one. */
export const MARK_KINDS = [
  "doorway",
  "delay",
  "work",
  "sleep",
  "sleepUntil",
  "now",
  "yield",
  "preemptible",
  "open",
  "endAtomic",
  "end",
] as const;
export type MarkKind = (typeof MARK_KINDS)[number];

/** The result of an operation that has done part of its work: the thread stays where it is. */
export const PENDING = Symbol("pending");
export type Result = Value | typeof PENDING;

/** Shared memory as one thread sees it. */
export interface World {
  readonly thread: number;
  /** A plain read or write, which a memory model may delay, split or garble. */
  read(cell: number): Value;
  write(cell: number, value: Value): undefined | typeof PENDING;
  /** Memory itself. */
  get(cell: number): Stored;
  set(cell: number, value: Stored): void;
  /** A number below `count`. The checker tries each; the simulator draws one. */
  choose(count: number): number;
  /** Which of several queued threads, oldest first, is served. Without this, the oldest is. */
  pick?(waiters: readonly number[]): number;
  /** Whether all of a thread's writes have reached memory. Only the checker says. */
  hasDrained?(thread: number): boolean;
  /** How long the thread has waited, in an engine that has a clock. Without one, any wait may be over. */
  readonly timeout?: { isDue: boolean; clear(): void };
  /** Gives a trace fuller words for this step than `describe` can, such as "signals gate, which wakes bob". */
  say?(text: string): void;
}

/** Memory, for code that only looks. */
export type Cells = Pick<World, "get">;

export const NO_CELL = -1;

export interface Request {
  op: Operation;
  cell: number;
  value: Value;
  /** A second argument, such as what compareExchange expects, or the time that a timed wait may take. */
  extra: Value;
}

export interface Operation {
  kind: OperationKind | MarkKind;
  /** How it uses memory. An exclusive access waits until the thread's earlier writes have arrived. */
  access: "none" | "read" | "write" | "exclusive";
  /** Absent if the operation never blocks. */
  enabled?(world: World, request: Request): boolean;
  /** Set if it blocks only after a first step, always possible, that puts the thread in a queue. */
  queues?: boolean;
  /** Set for an operation of a primitive that changes nothing, and so may be used by a condition. */
  onlyLooks?: boolean;
  primitive?: Owner;
  /** Set if swapping two threads that have one body, with their own cells, makes no difference to it. */
  isImpartial?: boolean;
  perform(world: World, request: Request): Result;
  /** For a trace. `cell` is the cell's name. */
  describe(cell: string, request: Request, result: Result): string;
}

/** An operation that a thread has completed. */
export interface Deed {
  thread: number;
  op: Operation;
  /** That of its request. */
  value: Value;
  result: Result;
}

/** The semaphore, mutex or the like that an operation belongs to. */
export interface Owner {
  readonly name: string;
  /** The threads that keep others out of it, as far as memory or the run so far can tell. */
  holders(cells: Cells, past: Deed[]): number[];
  /** What a blocked thread waits for, such as "a message on jobs". Undefined if that is the primitive itself. */
  awaited(cells: Cells, request: Request, thread: number): string | undefined;
}

export const read: Operation = {
  kind: "read",
  access: "read",
  perform: (world, { cell }) => world.read(cell),
  describe: (cell, _request, result) => `reads ${cell} = ${quote(result)}`,
};

export const write: Operation = {
  kind: "write",
  access: "write",
  perform: (world, { cell, value }) => world.write(cell, value),
  describe: (cell, { value }, result) =>
    `${result === PENDING ? "begins to write" : "writes"} ${cell} ← ${quote(value)}`,
};

export const exchange: Operation = {
  kind: "exchange",
  access: "exclusive",
  perform(world, { cell, value }) {
    const old = world.get(cell);
    world.set(cell, value);
    return old;
  },
  describe: (cell, { value }, old) => `swaps ${cell} ← ${quote(value)}, gets ${quote(old)}`,
};

export const compareExchange: Operation = {
  kind: "compareExchange",
  access: "exclusive",
  perform(world, { cell, value, extra: expected }) {
    const old = world.get(cell);
    if (old === expected) world.set(cell, value);
    return old;
  },
  describe: (cell, { value, extra: expected }, old) =>
    old === expected
      ? `finds ${cell} = ${quote(old)}, sets it to ${quote(value)}`
      : `finds ${cell} = ${quote(old)}, not ${quote(expected)}`,
};

export const add: Operation = {
  kind: "add",
  access: "exclusive",
  perform(world, { cell, value }) {
    const old = world.get(cell);
    if (typeof old !== "number")
      throw new BuridanError(`t.add needs a cell that holds a number, and this one holds ${quote(old)}.`);
    world.set(cell, old + (value as number));
    return old;
  },
  describe: (cell, { value }, old) => `adds ${value} to ${cell}, gets ${quote(old)}`,
};

export const choose: Operation = {
  kind: "choose",
  access: "none",
  perform: (world, { value: count }) => world.choose(count as number),
  describe: (_cell, { value: count }, index) => `chooses option ${(index as number) + 1} of ${count}`,
};

/** An operation that changes no cell. What matters is that it happened. */
function event(kind: Operation["kind"], text = "", access: Operation["access"] = "none"): Operation {
  return { kind, access, perform: () => undefined, describe: () => text };
}

export const fence = event("fence", "passes a fence", "exclusive");
export const atomic = event("atomic", "runs an atomic block", "exclusive");
export const enter = event("enter", "enters the critical section");
export const leave = event("leave", "leaves the critical section");
export const progress = event("progress", "makes progress");
export const failedAssertion: Operation = {
  ...event("assert"),
  describe: (_cell, { value }) => `fails an assertion: ${value}`,
};
/** `value` has what the thread has thrown and not caught, in words. */
export const uncaught: Operation = { ...event("assert"), describe: (_cell, { value }) => `throws ${value}` };
export const start: Operation = { ...event("start", "starts to try"), perform: () => PENDING };

export const doorway = event("doorway");
/** For these three, `value` is the mean time and `extra` its variation. */
export const delay = event("delay");
export const work = event("work");
export const sleep = event("sleep");
/** `value` is the time to wake at. */
export const sleepUntil = event("sleepUntil");
export const NO_CLOCK =
  "t.now() needs a clock, and this engine has none. Use simulate, or let t.choose([…]) stand for what the time would decide.";
/** A machine that has a clock resumes the thread with the time, and does not perform this. */
export const now: Operation = {
  ...event("now"),
  perform() {
    throw new BuridanError(NO_CLOCK);
  },
};
export const yieldProcessor = event("yield");
/** `value` says whether the thread may be preempted from here on. */
export const preemptible = event("preemptible");
export const endAtomic = event("endAtomic");
export const end = event("end");
