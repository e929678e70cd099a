/**
 * A simulator's room and time are finite, and a program that outgrows them has not thereby been shown to be wrong.
 * @module
 */
import { BuridanError } from "./errors.js";

/** Something has grown past a fixed limit. A single run reports that as an error. A search says `unknown`. */
export class OverLimit extends BuridanError {}

export class OutOfTime extends OverLimit {}

/** The global function, if there is one, that a notebook calls just before it stops a cell dead. */
export const BEFORE_BREAK_IN = "buridan.beforeBreakIn";
/** What that function returns to be asked again before the cell is stopped. */
export const NOT_YET = "not yet";

/** Time enough for any step that was under way at the deadline, even one that doubles a large table. */
const graceAfter = (seconds: number): number => Math.max(3, seconds / 4);
const LONGEST_TIMEOUT = 2 ** 31 - 1;

let deadline = Infinity;
/** Makes the error for the reader's function that is running now, should it never return. */
let blame: (() => BuridanError) | undefined;

/** Runs `work`, which should call `mindTheTime` often. If it does not, it is broken off a little after its time. */
export function within<T>(seconds: number, work: () => T): T {
  const outer = deadline;
  deadline = performance.now() + 1000 * seconds;
  try {
    return atMost(seconds + graceAfter(seconds), work);
  } finally {
    deadline = outer;
  }
}

export function mindTheTime(): void {
  if (deadline < Infinity && performance.now() > deadline) throw new OutOfTime("The time ran out.");
}

/** Runs `work`, which calls a reader's function. If `atMost` has to break that off, it throws what `report` gives. */
export function ifEndless<T>(report: () => BuridanError, work: () => T): T {
  const outer = blame;
  blame = report;
  try {
    return work();
  } finally {
    blame = outer;
  }
}

// Only Node can break off running code. In a browser the reader has the Stop button.
const vm = globalThis.process?.getBuiltinModule?.("node:vm");
const watched = vm && { script: new vm.Script("work()"), context: vm.createContext() };

/** The last resort against code that never looks at the clock: breaks `work` off, with no `finally` run, and throws. */
export function atMost<T>(seconds: number, work: () => T): T {
  if (!watched) return work();
  const outer = blame;
  try {
    watched.context.work = work;
    const timeout = Math.min(Math.ceil(1000 * seconds), LONGEST_TIMEOUT);
    return watched.script.runInContext(watched.context, { timeout, displayErrors: false }) as T;
  } catch (error) {
    if ((error as { code?: string } | undefined)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw (
      blame?.() ??
      new OutOfTime("The time ran out within a single step. Make sure that each loop ends or takes a step.")
    );
  } finally {
    watched.context.work = undefined;
    blame = outer;
  }
}
