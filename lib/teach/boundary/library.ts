/**
 * How the library's own values cross the boundary.
 *
 * The student's copy of the library may have been tampered with, so nothing that it built is believed.
 * A lock crosses as its recipe, "lock was called with this", and the judge's copy builds it again.
 * @module
 */
import { BuridanError } from "../../core/errors.js";
import { notingLookUps, withLookUp } from "../../core/origins.js";
import { MAKERS as THREADS_MAKERS } from "../../engine/threads/run/makers.js";
import { ConditionBlueprint } from "../../engine/threads/sync/lock-condition.js";
import { MutexBlueprint } from "../../engine/threads/sync/mutex.js";

export type Exports = Record<string, unknown>;
type Maker = (...args: unknown[]) => unknown;
type ErrorClass = { prototype: Error };

export interface Recipe {
  name: string;
  /** Undefined for a value that the library exports ready made, such as `peterson`. */
  args?: unknown[];
  /** The names that its bodies took from the cells. The judge cannot ask for them while it reads a message. */
  names?: Map<string, unknown>;
}

/** The functions whose results a judge recognises by their class or their `kind`. All of buridan/locks counts too. */
const MAKERS = new Set([
  ...["lock", "program", "solution", "concurrentObject", "behaviour", "supervisor", "scenario"],
  ...["semaphore", "mutex", "monitor", "barrier", "channel", "mailbox"],
  ...["future", "lossyWire", "interruptible"],
]);

/** What `uses` may hold besides the student's own functions. None of these can reach anything else. */
const BUILT_INS: Exports = {
  ...{ Error, TypeError, RangeError },
  ...{ Math, Number, String, Boolean, parseInt, parseFloat, isNaN, isFinite },
  ...Object.fromEntries(Object.getOwnPropertyNames(Math).map((key) => [`Math.${key}`, Math[key as keyof Math]])),
  "Number.isInteger": Number.isInteger,
  "Number.isFinite": Number.isFinite,
  "Array.isArray": Array.isArray,
};

const ERRORS = { Error, TypeError, RangeError, ReferenceError, SyntaxError, BuridanError };

export const isMarked = (text: unknown): boolean => typeof text === "string" && text.startsWith("buridan/");

const CONDITION = "newCondition";

/** It is made by a method and not by an export, so it has a maker of its own. */
const conditionOf: Maker = (lock) => (lock instanceof MutexBlueprint ? lock.newCondition() : undefined);

export class Library {
  /** While this is set, what the local copy refuses to build is left to the judge's, which may own its parts. */
  defersToJudge = false;
  readonly #makers = new Map<string, Maker>([[CONDITION, conditionOf]]);
  readonly #constants = new Map<string, unknown>();
  readonly #recipes = new WeakMap<object, Recipe>();
  readonly #errors = new Map<string, ErrorClass>(Object.entries(ERRORS));

  constructor() {
    for (const [name, value] of Object.entries(BUILT_INS)) if (Object(value) === value) this.#addConstant(name, value);
  }

  /** Takes note of a module, and returns it with makers that remember their recipes. */
  add(specifier: string, module: Exports): Exports {
    const noted = { ...module };
    for (const [key, value] of Object.entries(module)) {
      const name = `${specifier} ${key}`;
      if (typeof value !== "function") {
        if (isMarked((value as Exports | undefined)?.kind)) this.#addConstant(name, value);
      } else if (value.prototype instanceof Error) {
        if (value !== BuridanError) this.#errors.set(name, value);
      } else if (MAKERS.has(key) || specifier === "buridan/locks") {
        this.#makers.set(name, value as Maker);
        noted[key] = (...args: unknown[]) => this.#makeAndRemember(name, args);
        // A body may call `mutex` too, so the function itself must cross, and be known to the compiler.
        if (!THREADS_MAKERS.has(value)) continue;
        THREADS_MAKERS.set(noted[key], THREADS_MAKERS.get(value)!);
        this.#addConstant(name, noted[key]);
      }
    }
    return noted;
  }

  recipeFor(value: object): Recipe | undefined {
    return value instanceof ConditionBlueprint ? { name: CONDITION, args: [value.lock] } : this.#recipes.get(value);
  }

  make({ name, args, names }: Recipe): unknown {
    const build = (): unknown => (args ? this.#makers.get(name)?.(...args) : this.#constants.get(name));
    const made = names ? withLookUp((key) => names.get(key), build) : build();
    if (made === undefined) throw new BuridanError(`The library has no ${name}.`);
    return made;
  }

  /** The nearest of an error's classes that both sides know. */
  classOf(error: Error): string {
    for (let prototype = Object.getPrototypeOf(error); prototype; prototype = Object.getPrototypeOf(prototype))
      for (const [name, type] of this.#errors) if (type.prototype === prototype) return name;
    return "Error";
  }

  blankError(name: string): Error {
    return Object.setPrototypeOf(new Error(), (this.#errors.get(name) ?? Error).prototype);
  }

  #addConstant(name: string, value: unknown): void {
    this.#constants.set(name, value);
    this.#recipes.set(value as object, { name });
  }

  #makeAndRemember(name: string, args: unknown[]): unknown {
    let made: unknown = {};
    const names = new Map<string, unknown>();
    try {
      made = notingLookUps(names, () => this.make({ name, args }));
    } catch (error) {
      if (!this.defersToJudge) throw error;
    }
    if (Object(made) === made) this.#recipes.set(made as object, { name, args, names });
    return made;
  }
}
