/**
 * What semaphores, mutexes, monitors, barriers and channels have in common.
 *
 * `shared: () => ({ gate: semaphore(1) })` hands over a blueprint. The layout builds
 * a primitive from it, and gives that a few cells that only its own operations touch.
 * No engine knows one primitive from another, so a new one is just a new subclass.
 * @module
 */
import { BuridanError } from "../../../core/errors.js";
import { labels } from "../../../core/options.js";
import type { ThreadCell } from "../alike.js";
import type { Cells, Deed, Operation, Owner, Request, Stored } from "../operations.js";
import { fix, intrinsic, operation, type Callable, type Runner } from "../run/values.js";
import { timeFor } from "./timed.js";

export type { Cells, Deed };

/** Such as "s.flag", but "Node#2" for an object of the heap, to which no fixed path leads. */
export const pathOf = (name: string): string => (/^[^.[]+#-?\d/.test(name) ? name : name ? `s.${name}` : "s");

/** What a primitive knows of the layout around it. */
export interface Neighbourhood {
  readonly threads: string[];
  readonly primitives: Primitive[];
  threadCalled(name: Stored): number | undefined;
}

/** Where a primitive lives. */
export interface Home {
  name: string;
  layout: Neighbourhood;
  /** Claims a cell. The first is the one that goes by the primitive's name, and holds a scalar. */
  addCell(initial: Stored): number;
}

/** For a primitive that lies where cells have names. Only its first cell gets one. */
export function homeFor(
  plot: Omit<Home, "addCell"> & { addCell(name: string | undefined, first: Stored): number },
): Home {
  let cells = 0;
  return { ...plot, addCell: (first) => plot.addCell(cells++ === 0 ? plot.name : undefined, first) };
}

/** The call that made a blueprint. With it, a primitive can be built again: on a real thread, or in the heap. */
export type Recipe = [maker: string, ...args: unknown[]];

/** What `shared` returns in place of a primitive. */
export class Blueprint {
  readonly build: (home: Home) => Primitive;
  readonly recipe?: Recipe;
  /** What its first cells start with, if any of them points at something. */
  contents: unknown[] = [];
  /** What it is called in the heap, if not after its maker. */
  title?: string;

  constructor(build: (home: Home) => Primitive, recipe?: Recipe) {
    this.build = build;
    this.recipe = recipe;
  }
}

/** To the reader's types, the blueprint already is the thing that a thread will hold. */
export function blueprint<Interface>(build: (home: Home) => Primitive, recipe?: Recipe): Interface {
  return new Blueprint(build, recipe) as Interface;
}

export abstract class Primitive implements Owner {
  readonly name: string;
  readonly layout: Neighbourhood;
  /** Its first cell, which its requests name. */
  readonly cell: number;
  /** Such as "semaphore". */
  abstract readonly noun: string;
  /** All that a thread can do with it. */
  abstract readonly methods: Record<string, Callable>;

  constructor(home: Home, first: Stored) {
    this.name = home.name;
    this.layout = home.layout;
    this.cell = home.addCell(first);
    labels.set(this, home.name);
  }

  /** Such as "s.gate". */
  get path(): string {
    return pathOf(this.name);
  }

  /** What invariants and final conditions see of it. */
  abstract observe(cells: Cells): Record<string, unknown>;

  /** A few short lines for a trace: the count or the holder first, then who or what is queued. */
  abstract show(cells: Cells): string[];

  holders(_cells: Cells, _past: Deed[]): number[] {
    return [];
  }

  awaited(_cells: Cells, _request: Request, _thread: number): string | undefined {
    return undefined;
  }

  /** Every cell of its own that has threads in it. Having this promises that it treats all threads alike. */
  threadCells?(): ThreadCell[];

  /** If a bound that the reader did not choose has cut some run short, a sentence that says which. */
  shortfall?(): string | undefined;

  /** The handler that has taken a thread's processor, if one has. The thread takes no step until it has that back. */
  suspender?(cells: Cells, thread: number): number | undefined;

  /** As for a group, every way of looking inside is shut. */
  refuse(): never {
    const example = `${this.path}.${Object.keys(this.methods)[0]}()`;
    throw new BuridanError(`${this.path} is a ${this.noun}, and is used here as a value. Call it, as in ${example}.`);
  }

  [Symbol.toPrimitive](): never {
    return this.refuse();
  }

  toJSON(): never {
    return this.refuse();
  }

  nameOf(thread: number): string {
    return this.layout.threads[thread];
  }

  protected operation(parts: Omit<Operation, "access" | "primitive">): Operation {
    // A primitive of the heap knows its own operations by their having been fixed as it was built.
    return fix({ ...parts, access: "exclusive", primitive: this });
  }

  /** A method that asks for one operation, and takes no arguments. `remedy` is for a call that gives one. */
  protected step(name: string, op: Operation, remedy?: string): Callable {
    return this.method(name, (thread) => thread.request(op, this.cell), 0, remedy);
  }

  /** A method that asks for `atOnce`, or if it is given a time for `inTime`. */
  protected attempt(name: string, atOnce: Operation, inTime: Operation): Callable {
    return this.method(name, (thread, args) =>
      args.length === 0
        ? thread.request(atOnce, this.cell)
        : thread.request(inTime, this.cell, null, timeFor(`${this.path}.${name}`, args[0])),
    );
  }

  /** `most` is the most arguments that it takes. */
  protected method(
    name: string,
    work: (thread: Runner, args: unknown[]) => unknown,
    most = 1,
    remedy?: string,
  ): Callable {
    const method = intrinsic((thread, args, self) => {
      if (self === this) return work(thread, args);
      throw new BuridanError(`call ${name} on its ${this.noun}, as in ${this.path}.${name}().`);
    });
    return operation(`${this.path}.${name}`, most, method, remedy);
  }
}
