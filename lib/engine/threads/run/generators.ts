/**
 * A generator of the reader's: a frame that leaves the thread's stack at each `yield`, and goes back on it at `next`.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { labels } from "../../../core/options.js";
import { ITERATOR } from "./cursors.js";
import { intrinsic, PAUSE, type Frame, type Runner } from "./values.js";

/** A symbol, so that no body can name it. */
export const FRAME = Symbol("frame");

/** The register in which a generator's frame has the generator. It held the arguments, which are bound by then. */
export const OWNER = 1;

export const NO_GENERATOR_BODY = "a body pauses at each step by itself, so leave out * and yield.";

export class GeneratorObject {
  /** Plain data. Undefined while it runs, and once it has ended. */
  [FRAME]: Frame | undefined = undefined;

  constructor() {
    labels.set(this, "a generator");
  }

  /** Returning goes through here, so that the frame knows its owner to the end. */
  finish(value: unknown): IteratorResult<unknown> {
    return { value, done: true };
  }
}

/** Ends the call of a generator function, whose parameters have their values now. */
export function begin(thread: Runner, frame: Frame): typeof PAUSE {
  // With none of the reader's code beneath it, as in t.spawn(function* …), nothing would ever resume it.
  if (!thread.isGlancing && !thread.frames.some((other) => other !== frame && other.code.listing))
    throw new BuridanError(NO_GENERATOR_BODY);
  const generator = (frame.r[OWNER] = new GeneratorObject());
  return suspend(thread, frame, generator, generator);
}

/** Gives `result` to the caller. Only the live registers are kept, so that two generators that will do the same are equal. */
export function suspend(
  thread: Runner,
  { code, pc, r }: Frame,
  generator: GeneratorObject,
  result: unknown,
): typeof PAUSE {
  const live: unknown[] = [];
  for (const register of code.liveAt(pc)) live[register] = r[register];
  generator[FRAME] = { code, pc, r: live, discards: false };
  thread.return(result);
  return PAUSE;
}

/** The `yield` at which it stands gets `how` and `value`, and does the rest. */
function resume(thread: Runner, generator: unknown, how: string, value: unknown): unknown {
  if (!(generator instanceof GeneratorObject)) throw new TypeError(`${how} is called on what is not a generator`);
  const frame = generator[FRAME];
  if (frame) {
    const { code, pc } = frame;
    const r = Object.assign(new Array(code.registers), frame.r, { [code.targets[pc]]: { how, value } });
    generator[FRAME] = undefined;
    thread.turn();
    thread.frames.push({ code, pc: pc + 1, r, discards: false });
    return PAUSE;
  }
  if (thread.frames.some(({ r }) => r[OWNER] === generator)) throw new TypeError("Generator is already running");
  if (how === "throw") throw value;
  return { value: how === "return" ? value : undefined, done: true };
}

export const GENERATOR_METHODS = Object.fromEntries(
  ["next", "return", "throw"].map((how) => [
    how,
    intrinsic((thread, [value], self) => resume(thread, self, how, value)),
  ]),
);

const helpers = "map filter flatMap take drop reduce toArray forEach some every find".split(" ").map((name) => [
  name,
  intrinsic(() => {
    throw new BuridanError(`a generator has no ${name} in a body. Use for…of, or copy it first with [...].`);
  }),
]);

Object.assign(GeneratorObject.prototype, GENERATOR_METHODS, Object.fromEntries(helpers), {
  [ITERATOR]: intrinsic((_thread, _args, self) => self),
});

/** Ours, or one that JavaScript itself has made in `shared`. */
export function refuseToShareGenerator(value: unknown): void {
  if (value instanceof GeneratorObject || Object.prototype.toString.call(value) === "[object Generator]")
    throw new BuridanError(
      "a generator cannot be shared. Let each thread make its own, or keep its position in a cell.",
    );
}
