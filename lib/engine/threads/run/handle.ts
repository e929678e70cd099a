/**
 * The `t` of a body: who the thread is, and what it can do besides reading and writing.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { aBoolean, nonNegative, oneOf, quote, type Rule } from "../../../core/options.js";
import { compileLibraryCode } from "../compile/functions.js";
import * as ops from "../operations.js";
import type { Nursery, Spawned } from "../sync/nursery.js";
import { select, type SelectCase, type Selected } from "../sync/select.js";
import { add, compareAndSet, compareExchange, exchange } from "./atomics.js";
import { LEAVES_NEXT } from "./thread.js";
import { fix, intrinsic, IS_HANDLE, operation, type Callable, type Runner } from "./values.js";

/** "exponential" draws a time with that mean; "uniform" draws one between 0 and twice the mean. */
export type Variation = "fixed" | "exponential" | "uniform";

export interface Handle {
  /** From 0. */
  readonly id: number;
  /** How many threads there are at the start. */
  readonly count: number;
  /** The critical section. Entering is a step and so is leaving; `work` runs between them. */
  critical(work?: () => void): void;
  /** Ends the doorway: from here on, the thread counts as waiting in line. Not a step. */
  doorway(): void;
  /** Waits until the thread's own writes have reached memory. */
  fence(): void;
  /** In one step, stores `value` and returns what was there. */
  exchange<O, K extends keyof O>(object: O, key: K, value: NoInfer<O[K]>): O[K];
  /** In one step, stores `value` if the cell holds `expected`. Returns what was there. */
  compareExchange<O, K extends keyof O>(object: O, key: K, expected: NoInfer<O[K]>, value: NoInfer<O[K]>): O[K];
  /** The same step, but it returns whether it stored `value`, as in Java. */
  compareAndSet<O, K extends keyof O>(object: O, key: K, expected: NoInfer<O[K]>, value: NoInfer<O[K]>): boolean;
  /** In one step, adds `amount` and returns what was there. */
  add<O, K extends keyof O>(object: O, key: K, amount: number): number;
  /** Runs `block` as a single step. */
  atomic<T>(block: () => T): T;
  /** One of the options: the checker tries each, and the simulator draws one. */
  choose<T>(options: readonly T[]): T;
  /** If `condition` is false, the check fails and this thread halts. */
  assert(condition: unknown, message?: string): void;
  /** A step that counts as useful, for a thread that is meant to loop for ever. */
  progress(): void;
  /** Runs `block`, in which the thread may stay blocked for good, as a server does when no more requests come. */
  idle<T>(block: () => T): T;
  /** Blocks until one of the cases can be carried out, and does that one. If several can, any may be the one. */
  select<const Cases extends readonly SelectCase[]>(cases: Cases): Selected<Cases>;
  /** Starts a thread, in a program. What `body` has captured is shared from here on. */
  // The type of `s` is not known here. A body that needs it can use its parent's `s`.
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  spawn(body: (s: any, t: Handle) => unknown): Spawned;
  /** Blocks until that thread has finished. */
  join(thread: Spawned): void;
  /** Lets time pass without touching memory. The checker ignores it. */
  pause(time: number, variation?: Variation): void;
  /** Computes for this long, which needs a processor. The checker ignores it. */
  work(time: number, variation?: Variation): void;
  /** Gives up the processor for this long. The checker ignores it. */
  sleep(time: number, variation?: Variation): void;
  /** Gives up the processor until this time, unless that has passed. The checker ignores it. */
  sleepUntil(time: number): void;
  /** The simulated time. The checker has no clock, and refuses it. */
  now(): number;
  /** Offers the processor to another thread. The checker ignores it. */
  yield(): void;
  /** Says whether a scheduler may take the processor away from here on. The checker ignores it. */
  preemptible(allowed: boolean): void;
}

const step = (op: ops.Operation): Callable => intrinsic((thread) => thread.request(op));

function enter(thread: Runner, value: string | null = null): unknown {
  if (thread.atomicDepth > 0)
    throw new BuridanError("a critical section cannot be inside an atomic block. Move it out.");
  return thread.request(ops.enter, ops.NO_CELL, value);
}

const aVariation = oneOf("fixed", "exponential", "uniform");

function timed(name: string, op: ops.Operation): Callable {
  return intrinsic((thread, [time, variation = "fixed"]) => {
    const fault = nonNegative(time) ?? aVariation(variation);
    if (fault) throw new BuridanError(`t.${name}(${quote(time)}, ${quote(variation)}) needs ${fault}.`);
    return thread.request(op, ops.NO_CELL, time as number, variation as string);
  });
}

function withArgument(name: string, op: ops.Operation, rule: Rule): Callable {
  return intrinsic((thread, [value]) => {
    const fault = rule(value);
    if (fault) throw new BuridanError(`t.${name}(${quote(value)}) needs ${fault}.`);
    return thread.request(op, ops.NO_CELL, value as number | boolean);
  });
}

const hidden = {
  enter: intrinsic((thread) => enter(thread)),
  leave: step(ops.leave),
  begin: intrinsic((thread) => (thread.atomicDepth++ === 0 ? thread.request(ops.atomic) : undefined)),
  end: intrinsic((thread) => (--thread.atomicDepth === 0 ? thread.request(ops.endAtomic) : undefined)),
  idle: intrinsic((thread, [change, block]) => {
    if (typeof block !== "function")
      throw new BuridanError("t.idle takes a function that does the waiting, as in t.idle(() => s.jobs.receive()).");
    thread.idleDepth += change as number;
  }),
  pick: intrinsic((thread, [count]) => {
    if (Number.isInteger(count) && (count as number) > 0)
      return thread.request(ops.choose, ops.NO_CELL, count as number);
    throw new BuridanError("t.choose needs a list of one or more options, as in t.choose([true, false]).");
  }),
};

const withWork = compileLibraryCode("(work) => { enter(); try { work?.(); } finally { leave(); } }", hidden);

function critical(thread: Runner, args: unknown[]): unknown {
  return args.length > 0 ? thread.call(withWork, undefined, args) : enter(thread, LEAVES_NEXT);
}

/** Only the end of the body makes a thread count as trying again, so a loop inside it would pass for any lock. */
function criticalOnce(thread: Runner, args: unknown[]): unknown {
  if (thread.hasEntered) {
    throw new BuridanError(
      "the thread comes to t.critical() a second time. A lock's body is one round, which each thread repeats by itself. " +
        "Enter once, with no loop around the round.",
    );
  }
  thread.hasEntered = true;
  return critical(thread, args);
}

const assert = intrinsic((thread, [condition, message = "its condition is false"]) => {
  if (typeof condition === "function")
    throw new BuridanError("t.assert is given a function, which always counts as true. Give it the condition itself.");
  if (typeof message !== "string")
    throw new BuridanError(`t.assert takes a condition and then a message in words, not ${quote(message)}.`);
  return condition ? undefined : thread.request(ops.failedAssertion, ops.NO_CELL, message);
});

const cannotSpawn = (): Callable =>
  intrinsic(() => {
    throw new BuridanError(
      "only the threads of a program can spawn and join, and it must allow them, as with spawns: 2.",
    );
  });

/** Each with the most arguments that it takes. */
const OPERATIONS: Record<string, [number, Callable]> = {
  critical: [1, intrinsic(critical)],
  atomic: [1, compileLibraryCode("(block) => { begin(); try { return block(); } finally { end(); } }", hidden)],
  choose: [1, compileLibraryCode("(options) => options[pick(options?.length)]", hidden)],
  idle: [
    1,
    compileLibraryCode("(block) => { idle(1, block); try { return block(); } finally { idle(-1, block); } }", hidden),
  ],
  select: [1, select],
  doorway: [0, step(ops.doorway)],
  fence: [0, step(ops.fence)],
  progress: [0, step(ops.progress)],
  exchange: [3, exchange],
  compareExchange: [4, compareExchange],
  compareAndSet: [4, compareAndSet],
  add: [3, add],
  spawn: [1, cannotSpawn()],
  join: [1, cannotSpawn()],
  assert: [2, assert],
  pause: [2, timed("pause", ops.delay)],
  work: [2, timed("work", ops.work)],
  sleep: [2, timed("sleep", ops.sleep)],
  sleepUntil: [1, withArgument("sleepUntil", ops.sleepUntil, nonNegative)],
  now: [0, step(ops.now)],
  yield: [0, step(ops.yieldProcessor)],
  preemptible: [1, withArgument("preemptible", ops.preemptible, aBoolean)],
};

const methods = Object.fromEntries(
  Object.entries(OPERATIONS).map(([name, [most, fn]]) => [name, operation(`t.${name}`, most, fn)]),
);

const methodsOfLocks = { ...methods, critical: operation("t.critical", 1, intrinsic(criticalOnce)) };

export function handleFor(id: number, count: number, isLock = false, nursery?: Nursery): Handle {
  return fix({
    id,
    count,
    ...(isLock ? methodsOfLocks : methods),
    ...nursery?.methods,
    [IS_HANDLE]: true,
  }) as unknown as Handle;
}
