/**
 * What is sent to a real thread, and what it sends back. A function cannot be sent, so the code goes as text.
 * @module
 */
import { BuridanError, type Place } from "../../core/errors.js";
import { instantiate, type Definition, type Instance } from "../threads/define.js";
import type { Stored } from "../threads/layout.js";
import { packCode, unpackCode, type PortableCode } from "../threads/portable.js";
import { copyWith } from "../threads/run/deep-copy.js";
import { barrier } from "../threads/sync/barrier.js";
import { channel, mailbox } from "../threads/sync/channel.js";
import { monitor } from "../threads/sync/monitor.js";
import { mutex } from "../threads/sync/mutex.js";
import { Blueprint, type Recipe } from "../threads/sync/primitive.js";
import { semaphore } from "../threads/sync/semaphore.js";
import type { RaceSettings } from "./options.js";
import type { Straggler } from "./results.js";

const MAKERS = { barrier, channel, mailbox, monitor, mutex, semaphore } as Record<
  string,
  (...args: never[]) => unknown
>;
const RECIPE = "buridan/recipe";

export interface Entrant {
  kind: Definition["kind"];
  code: PortableCode;
  /** Memory at the start, with a recipe in place of each semaphore or the like. */
  shared: unknown;
}

export interface Buffers {
  control: SharedArrayBuffer;
  cells: SharedArrayBuffer;
  /** Values that do not fit in a cell, and the queues of the primitives. */
  values: SharedArrayBuffer;
  queues: SharedArrayBuffer;
}

export interface Job {
  thread: number;
  entrant: Entrant;
  settings: RaceSettings;
  buffers: Buffers;
  serialised: boolean;
  cores: number;
}

export interface Tally {
  seconds: number;
  entries: number;
  /** How often it wrote the hidden counter. */
  updates: number;
  violations: number;
  ranOutOfTime: boolean;
  straggler?: Straggler;
  failedAssertion: boolean;
  /** Thread 0 keeps these for everyone. */
  endings: { cells: Stored[]; count: number }[];
  trials: number;
}

export type Report = { is: "ready" } | { is: "done"; tally: Tally } | { is: "error"; problem: string; place?: Place };

export function entrantOf(definition: Definition, shared: unknown): Entrant {
  function recipeFor(value: object): unknown {
    if (!(value instanceof Blueprint)) return undefined;
    if (value.recipe) return { [RECIPE]: value.recipe };
    throw new BuridanError(`"${definition.name}" uses a simulated device, which real threads lack. Use check or step.`);
  }

  return { kind: definition.kind, code: packCode(definition), shared: copyWith(shared, recipeFor) };
}

export function instanceOf({ kind, code, shared }: Entrant, threads: number): Instance {
  function made(value: object): unknown {
    const [maker, ...args] = (value as Record<string, Recipe | undefined>)[RECIPE] ?? [];
    return maker && MAKERS[maker](...(args as never[]));
  }

  const conditions = { invariants: [], progress: [] };
  return instantiate(
    { kind, name: "", ...unpackCode(code), shared: () => copyWith(shared, made), ...conditions },
    threads,
  );
}
