/**
 * Runs scenarios in Node, in slices of a few milliseconds.
 *
 * A slice is synchronous: it empties the queues of ticks and microtasks itself. So whatever happens in it is the
 * scenario's doing, everybody else sees the real globals, and a loop that never waits can be broken off.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { atMost, BEFORE_BREAK_IN, NOT_YET, OutOfTime } from "../../../core/limits.js";
import { realNow, replaceGlobals } from "../globals.js";
import type { Turns } from "../run.js";
import { standIns, watchRealWork } from "./outside.js";

const SLICE_MS = 40;
/** However late it is, a slice is not broken off sooner than this. */
const LEAST_SECONDS = 2;

/** Taken at once, since a test may fake it later. A notebook puts in one that an interrupt cancels. */
export const betweenSlices: { wait(next: () => void): unknown } = { wait: globalThis.setImmediate };

/** What Node calls between two timers. No public function does this: see DEP0134 in docs/engine/async.md. */
export const finishMicrotasks = (): void => (process as unknown as { _tickCallback(): void })._tickCallback();

/** The grader runs the code under test in another process, and sets these. `join` gives the way to leave again. */
export const otherProcess = { join: () => (): void => {}, finishMicrotasks: (): void => {} };

/** Starts to watch a slice, and gives the way to stop. */
type Watch = () => () => void;

export function driveInNode<T>(work: Turns<T>, seconds: number, watch?: Watch): Promise<T> {
  const deadline = realNow() + 1000 * seconds;
  return new Promise((resolve, reject) => {
    betweenSlices.wait(function next() {
      try {
        const step = runSlice(work, Math.max(LEAST_SECONDS, (deadline - realNow()) / 1000), watch);
        if (step.done) resolve(step.value);
        else if (realNow() > deadline) reject(new OutOfTime("The time ran out."));
        else betweenSlices.wait(next);
      } catch (error) {
        reject(error);
      }
    });
  });
}

function runSlice<T>(work: Turns<T>, seconds: number, watch?: Watch): IteratorResult<void, T> {
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const undo: (() => void)[] = [syncBuiltinESMExports];
  const hooks: (() => void)[] = [];
  const restore = (): void => {
    for (const steps of [hooks, undo]) undoAll(steps);
  };
  let [isInterrupted, isAmongMicrotasks] = [false, false];
  function beforeBreakIn(): typeof NOT_YET | void {
    // A break-in among microtasks only drops them. Elsewhere it stops us dead, and Node aborts if a hook is then on.
    if (isInterrupted) return isAmongMicrotasks ? undefined : restore();
    isInterrupted = true;
    // V8 loses a break-in that comes inside a promise's hook, and then refuses all others. So the hooks go first,
    // in a microtask, since this very call may have come in the middle of one.
    queueRealMicrotask(() => undoAll(hooks));
    return NOT_YET;
  }
  // An interrupt stops a cell dead, with no `finally` run.
  process.getBuiltinModule("node:timers").setImmediate(restore);
  try {
    // Under --pending-deprecation the first call prints a warning, which is no doing of the scenario's.
    finishMicrotasks();
    if (watch) hooks.push(watch());
    Reflect.set(globalThis, BEFORE_BREAK_IN, beforeBreakIn);
    undo.push(() => Reflect.deleteProperty(globalThis, BEFORE_BREAK_IN));
    undo.push(otherProcess.join(), replaceGlobals(standIns()));
    hooks.push(watchRealWork());
    syncBuiltinESMExports();
    return atMost(seconds, () => {
      const end = realNow() + SLICE_MS;
      for (let turns = 1; ; turns++) {
        const step = work.next();
        isAmongMicrotasks = true;
        finishMicrotasks();
        isAmongMicrotasks = false;
        if (isInterrupted) throw new BuridanError("the search was interrupted.");
        otherProcess.finishMicrotasks();
        if (step.done || (turns % 8 === 0 && realNow() > end)) return step;
      }
    });
  } catch (error) {
    if (error instanceof OutOfTime || isInterrupted) forgetCallbacks();
    throw error;
  } finally {
    restore();
  }
}

function undoAll(steps: (() => void)[]): void {
  while (steps.length > 0) steps.pop()!();
}

/** Node aborts if a callback that it has entered is never left, unless an uncaught error has wiped its record. */
function forgetCallbacks(): void {
  queueRealMicrotask(() => {
    throw new OutOfTime("The time ran out.");
  });
  finishMicrotasks();
}

const queueRealMicrotask = queueMicrotask;
