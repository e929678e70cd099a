/**
 * All that the search needs to know about what it searches.
 *
 * A state is a row of slots. An actor's move reads some slots and writes some,
 * and depends on nothing else. Threads, store buffers and faults are all actors.
 * @module
 */
import { mindTheTime, OverLimit } from "../../../core/limits.js";

export interface Slots {
  get(slot: number): unknown;
  set(slot: number, value: unknown): void;
  /** A number below `count`. The move is made once for each. */
  choose(count: number): number;
}

/** Nobody is owed this move, so a fair run may put it off for ever. */
export const OPTIONAL = 1;
/** This move gets something done. */
export const PROGRESS = 2;
export const ENTERS = 4;
/** The three above are kept with each edge of the graph. */
export const EDGE_FLAG_BITS = 3;
export const COLLIDES = 8;
export const FAILS_ASSERTION = 16;

/** For each actor's place before a move, its place afterwards. */
export type Places = ArrayLike<number>;

/** A slot that says something of particular actors, as a queue does. */
export interface Roll {
  slot: number;
  /** What it says of this actor, in words that name no actor. Empty if it says nothing. */
  says(value: unknown, actor: number): string;
  renamed(value: unknown, places: Places): unknown;
}

/** A promise that swapping two actors of a team, with their own slots and on every roll, changes nothing else. */
export interface Symmetry {
  /** Every actor is in one. They start alike. */
  teams: number[][];
  /** By actor. */
  ownSlots: number[][];
  rolls: Roll[];
}

/** Brings each new state into a standard form, so that states which differ only in names are kept once. */
export interface Tidier {
  /** Until this is true, every state is in that form already. */
  readonly isNeeded: boolean;
  readonly bytes: number;
  /** What has grown most, in words, if anything has grown much. */
  readonly growth?: string;
  /** Tidies the draft that a move has made. False if the states had to be packed anew, which spoils it. */
  tidy(draft: Int32Array, start: number): boolean;
}

export interface System<Event extends { flags: number } = { flags: number }> {
  /** Slots compare by identity, but arrays by content. Further slots may come into use, and start as undefined. */
  readonly initial: unknown[];
  readonly actors: string[];
  /** Roughly how much memory the system has taken for itself so far. */
  readonly bytes: number;
  /** With this, the search keeps one state of each class. See symmetry.ts. */
  readonly symmetry?: Symmetry;
  /** Undefined if the actor cannot move. */
  move(actor: number, slots: Slots): Event | undefined;
  /** With this, the search makes these in place of moves. The schedules that it gives still have every step. */
  stride?(actor: number, slots: Slots): (Event & Stride) | undefined;
}

/** Several moves of one actor, of which only the first has any choices or flags. */
export interface Stride {
  steps: number;
}

export interface Move<Event> {
  event: Event;
  writes: Map<number, unknown>;
}

/** An actor, and which of its moves it makes. */
export interface Turn {
  actor: number;
  choice: number;
}

/** Thirty choices in one atomic block make a billion moves. */
const MOST_CHOICES = 1_000_000;

/** Every move that an actor can make in the state that `read` gives, or the first `most`. */
export function movesOf<Event extends { flags: number }>(
  system: Pick<System<Event>, "actors" | "move">,
  actor: number,
  read: (slot: number) => unknown,
  most = Infinity,
): Move<Event>[] {
  const moves: Move<Event>[] = [];
  // The choices to make, which turn over like an odometer until all have been tried.
  const choices: { pick: number; count: number }[] = [];
  let allMade = 0;
  do {
    if (allMade > 0) mindTheTime();
    if (allMade > MOST_CHOICES)
      throw new OverLimit(
        `one step of ${system.actors[actor]} has too many choices to try. Choose less often in an atomic block.`,
      );
    const writes = new Map<number, unknown>();
    let made = 0;
    const event = system.move(actor, {
      get: (slot) => (writes.has(slot) ? writes.get(slot) : read(slot)),
      set: (slot, value) => void writes.set(slot, value),
      choose: (count) => (choices[made++] ??= { pick: 0, count }).pick,
    });
    allMade += made;
    if (event) moves.push({ event, writes });
    while (choices.length > 0 && ++choices.at(-1)!.pick === choices.at(-1)!.count) choices.pop();
  } while (choices.length > 0 && moves.length < most);
  return moves;
}

const serials = new WeakMap<object, string>();
let objectsSeen = 0;

function identityAsText(value: unknown): string {
  const key = identity(value);
  if (Object(key) !== key) return String(key);
  if (!serials.has(key as object)) serials.set(key as object, `&${objectsSeen++}`);
  return serials.get(key as object)!;
}

/** A Map key that is the same exactly when two values are. A Map alone would take -0 for 0. */
export function identity(value: unknown): unknown {
  if (Array.isArray(value) && !Object.isFrozen(value)) return JSON.stringify(value.map(identityAsText));
  if (typeof value === "string") return `'${value}`;
  return Object.is(value, -0) ? "-0" : value;
}
