/**
 * A `shared` that makes functions, such as a callback for a constructor, or a getter.
 *
 * JavaScript does not show what its own functions have captured. So such a `shared` is compiled like a body, and run
 * again. Its functions are then ours, and their variables can be given cells like those of any thread.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { isClass } from "./classes.js";
import { isNative } from "./outside.js";
import { MAKERS } from "./run/makers.js";
import { Thread } from "./run/thread.js";
import { PARTS, running, type AnyFunction } from "./run/values.js";
import type { LocatedFunction } from "./sources.js";
import type { Compilation } from "./uses.js";

/** Whether it is a function that the reader wrote, and not a class, a built-in or a `mutex` without its brackets. */
export const isCallback = (value: unknown): boolean =>
  typeof value === "function" && !isClass(value) && !isNative(value as AnyFunction) && !MAKERS.has(value);

/** Gives what `shared` returns, made of a thread's own objects, and its text. */
export function runCompiled(
  compilation: Compilation,
  shared: AnyFunction,
  count: number,
): { start: unknown; maker: LocatedFunction } {
  const outer = running.thread;
  try {
    const [compiled] = compilation.add([["shared", shared]]);
    const thread = Object.assign(new Thread(), { isSettingUp: true });
    thread.start(compiled, [count]);
    if (thread.frames.length > 0) throw new BuridanError("it must only build memory.");
    return { start: thread.returned, maker: compiled[PARTS]!.code.listing! };
  } catch (error) {
    if (!(error instanceof BuridanError)) throw error;
    throw new BuridanError(
      `shared holds a function or a getter, so it is compiled like a body, and ${error.problem}`,
      error.place,
    );
  } finally {
    running.thread = outer;
  }
}
