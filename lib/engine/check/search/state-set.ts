/**
 * The states seen so far, packed into a few words each and numbered in order of arrival.
 *
 * A slot's values are numbered as they turn up, and a state stores those numbers
 * in bit fields. When a slot outgrows its field, every state is packed again.
 * @module
 */
import { Column } from "./column.js";
import { finish, mix, Rows } from "./rows.js";
import { identity } from "./system.js";

/** How many words a state takes, and where in them each slot lies. */
export interface Packing {
  words: number;
  word: Int32Array;
  shift: Int32Array;
  mask: Int32Array;
}

/** The number in a slot of the state whose words begin at `items[start]`. A slot that has no room yet holds 0. */
export function fieldIn({ word, shift, mask }: Packing, items: Int32Array, start: number, slot: number): number {
  return slot < mask.length ? (items[start + word[slot]] >>> shift[slot]) & mask[slot] : 0;
}

export function setFieldIn(packing: Packing, items: Int32Array, start: number, slot: number, number: number): void {
  const { word, shift, mask } = packing;
  if (slot >= mask.length) return;
  items[start + word[slot]] = (items[start + word[slot]] & ~(mask[slot] << shift[slot])) | (number << shift[slot]);
}

/** For each word of a state, the bits to clear and then the bits to set. */
export type Patch = number[];

export function applyPatch(patch: Patch, items: Int32Array, start: number): void {
  for (let w = 0; 2 * w < patch.length; w++) items[start + w] = (items[start + w] & ~patch[2 * w]) | patch[2 * w + 1];
}

export class StateSet extends Rows {
  packing: Packing;
  /** Each time that a value is numbered, its slot. */
  readonly arrivals: number[];
  /** For each slot, how many states there were when it last got a new value. */
  private readonly lastGrew: number[] = [];
  private readonly values: unknown[][];
  private readonly numbers: Map<unknown, number>[];

  constructor(initial: unknown[]) {
    super(1);
    this.values = initial.map((value) => [value]);
    this.numbers = initial.map((value) => new Map([[identity(value), 0]]));
    this.arrivals = [...initial.keys()];
    this.packing = pack(this.values);
    const first = new Int32Array(1);
    this.add(first, 0, this.hashOf(first, 0));
  }

  /** The number of the value that a state has in a slot. */
  field(state: number, slot: number): number {
    return fieldIn(this.packing, this.packed.items, state * this.packing.words, slot);
  }

  value(state: number, slot: number): unknown {
    return this.values[slot]?.[this.field(state, slot)];
  }

  valuesOf(state: number): unknown[] {
    return this.values.map((_values, slot) => this.value(state, slot));
  }

  valueNumbered(slot: number, number: number): unknown {
    return this.values[slot]?.[number];
  }

  /** All that a slot has held, by number. */
  heldBy(slot: number): readonly unknown[] {
    return this.values[slot] ?? [];
  }

  /** Whether a slot has got a new value in the later half of the search. */
  isGrowing(slot: number): boolean {
    return 2 * this.lastGrew[slot] > this.size;
  }

  /** Gives these slots one numbering, so that a number can be moved among them. Call it before any has changed. */
  numberAlike([first, ...others]: number[]): void {
    for (const slot of others) [this.values[slot], this.numbers[slot]] = [this.values[first], this.numbers[first]];
  }

  numberOf(slot: number, value: unknown): number {
    while (this.values.length <= slot) {
      this.arrivals.push(this.values.length);
      this.numbers[this.values.push([undefined]) - 1] = new Map([[undefined, 0]]);
    }
    const key = identity(value);
    let number = this.numbers[slot].get(key);
    if (number === undefined) {
      number = this.values[slot].push(value) - 1;
      this.numbers[slot].set(key, number);
      this.arrivals.push(slot);
      this.lastGrew[slot] = this.size;
      if (number > (this.packing.mask[slot] ?? 0)) this.repack();
    }
    return number;
  }

  /** `writes`, which is slot, number, slot, number…, as it changes the words of a state in the present packing. */
  patchFor(writes: number[]): Patch {
    const { words, word, shift, mask } = this.packing;
    const patch = new Array<number>(2 * words).fill(0);
    for (let at = 0; at < writes.length; at += 2) {
      const slot = writes[at];
      if (slot >= mask.length) continue;
      patch[2 * word[slot]] |= mask[slot] << shift[slot];
      patch[2 * word[slot] + 1] |= writes[at + 1] << shift[slot];
    }
    return patch;
  }

  /** Writes the words that the patch at `patches[at]` makes of `state` into `draft`, from `start` on, and gives their hash. */
  draft(state: number, patches: Int32Array, at: number, draft: Int32Array, start: number): number {
    const { items } = this.packed;
    const { words } = this.packing;
    let mixed = 0;
    for (let w = 0; w < words; w++, at += 2)
      mixed = mix(mixed, (draft[start + w] = (items[state * words + w] & ~patches[at]) | patches[at + 1]));
    return finish(mixed);
  }

  /**
   * The state that `writes` make of `state`, which is added if it is new.
   * `standardise` may change the draft first. It gives false if states were packed anew, which spoils the draft.
   */
  after(state: number, writes: number[], standardise: (draft: Int32Array) => boolean): number {
    const { packing } = this;
    const draft = this.packed.items.slice(state * packing.words, (state + 1) * packing.words);
    for (let at = 0; at < writes.length; at += 2) setFieldIn(packing, draft, 0, writes[at], writes[at + 1]);
    return standardise(draft) ? this.add(draft, 0, this.hashOf(draft, 0)) : this.after(state, writes, standardise);
  }

  private repack(): void {
    const [old, wider] = [this.packing, (this.packing = pack(this.values))];
    const all = journeys(old, wider);
    // A slot often finds room behind the others.
    if (wider.words === old.words && all.every(({ from, to, down, up }) => from === to && down === up)) return;
    const packed = new Column(Int32Array, this.size * wider.words);
    for (const journey of all) carry(journey, this.packed, old.words, packed, wider.words);
    this.rewrite(packed, wider.words);
  }
}

/** Some bits of one word, and how they move to another. */
type Journey = Record<"from" | "to" | "bits" | "down" | "up", number>;

/** Slots that go the same way go together. */
function journeys({ word, shift, mask }: Packing, wider: Packing): Journey[] {
  const all = new Map<string, Journey>();
  for (const slot of [...mask.keys()].filter((slot) => mask[slot] > 0)) {
    const [from, to, by] = [word[slot], wider.word[slot], wider.shift[slot] - shift[slot]];
    const key = `${from} ${to} ${by}`;
    if (!all.has(key)) all.set(key, { from, to, bits: 0, down: Math.max(0, -by), up: Math.max(0, by) });
    all.get(key)!.bits |= mask[slot] << shift[slot];
  }
  return [...all.values()];
}

function carry({ from, to, bits, down, up }: Journey, old: Column, words: number, wider: Column, more: number): void {
  const [source, target, end] = [old.items, wider.items, old.length];
  for (; from < end; from += words, to += more) target[to] |= ((source[from] & bits) >>> down) << up;
}

/** Spare bits keep repacking rare. A slot that is more than a flag gets one, and more if the words have room. */
function pack(values: unknown[][]): Packing {
  const packings = [1, 2, 3, 4].map((spareBits) => packWith(spareBits, values));
  return packings.findLast(({ words }) => words <= packings[0].words)!;
}

function packWith(spareBits: number, values: unknown[][]): Packing {
  const [word, shift, mask] = [0, 1, 2].map(() => new Int32Array(values.length));
  const used = [0];
  values.forEach(({ length }, slot) => {
    const needed = 32 - Math.clz32(length - 1);
    const bits = needed > 1 ? Math.min(needed + spareBits, 31) : needed;
    const fitting = used.findIndex((taken) => taken + bits <= 32);
    word[slot] = fitting >= 0 ? fitting : used.push(0) - 1;
    shift[slot] = used[word[slot]];
    mask[slot] = 2 ** bits - 1;
    used[word[slot]] += bits;
  });
  return { words: used.length, word, shift, mask };
}
