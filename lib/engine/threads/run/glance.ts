/**
 * Runs a compiled method for a condition: at once, on one state, and only as long as it does no more than look.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { openFunction } from "../heap/accesses.js";
import type { Heap } from "../heap/heap.js";
import { isStorable, visitLocals } from "../heap/publish.js";
import { end, read as reading, type Stored, type World } from "../operations.js";
import { compileLibraryCode } from "../compile/functions.js";
import { copyWith } from "./deep-copy.js";
import { GENERATOR_METHODS, GeneratorObject } from "./generators.js";
import { Thread } from "./thread.js";
import { intrinsic, running, type Callable, type Frame } from "./values.js";

let caller: Callable | undefined;
let iterating: Callable | undefined;

interface Memory {
  heap: Heap;
  read(cell: number): Stored;
  /** Gives what the condition is to have in place of something shared. */
  see(value: unknown): unknown;
  /** The other way round, for what the condition hands to a method. */
  given(value: unknown): unknown;
}

function refuseToShare(): never {
  throw new BuridanError(
    "a condition may only read, but the method that it calls shares an object. Read the fields instead.",
  );
}

export function glance(method: Callable, self: unknown, args: unknown[], memory: Memory): unknown {
  return shown(run(method, self, args, memory), memory);
}

/** The `[Symbol.iterator]` of a shared object, as a generator. */
export const iterate = intrinsic((thread, _args, self) =>
  thread.call((iterating ??= compileLibraryCode("function* (items) { yield* items; }")), undefined, [self]),
);

/** Stands for a compiled generator. It runs on only when it is asked to, since it may never end. */
export function* glancesAt(generator: GeneratorObject, memory: Memory): Generator<unknown, unknown> {
  // What it yields may still be its own, and must not be changed under it.
  const copy = (result: unknown): unknown =>
    copyWith(result, (value) =>
      value instanceof GeneratorObject || typeof value === "function" || isStorable(value) ? value : undefined,
    );
  const methods = Object.entries(GENERATOR_METHODS).map(([how, method]) => [
    how,
    (value: unknown) => shown(copy(run(method, generator, [memory.given(value)], memory)), memory),
  ]);
  return yield* { [Symbol.iterator]: () => Object.fromEntries(methods) };
}

function shown(value: unknown, { see }: Memory): unknown {
  const result = [value];
  visitLocals([{ code: { liveAt: () => [0] }, r: result } as unknown as Frame], see);
  return result[0];
}

function run(method: Callable, self: unknown, args: unknown[], { heap, read }: Memory): unknown {
  const thread = new Thread();
  thread.isGlancing = true;
  thread.allocator = { heap, allocate: refuseToShare, initialise: refuseToShare };
  const outer = running.thread;
  const world = { read, get: read } as World;
  thread.start((caller ??= compileLibraryCode("(f, self, args) => f.call(self, ...args)")), [method, self, args]);
  while (thread.op !== end) {
    const { op } = thread;
    if (op !== reading && op !== openFunction && !op.onlyLooks) {
      const line = thread.place()?.line;
      throw new BuridanError(
        `a condition may only read, but the method that it calls does more than that at line ${line}. Read the fields instead.`,
      );
    }
    thread.resume(op.perform(world, thread));
  }
  running.thread = outer;
  return thread.returned;
}
