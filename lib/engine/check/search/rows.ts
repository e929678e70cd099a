/**
 * A set of rows of integers, all of one length, which are numbered in order of arrival.
 * @module
 */
import { Column, grown } from "./column.js";

/** The hashes of some rows that move to a new table together. */
const batch = new Int32Array(256);

export class Rows {
  size = 0;
  /** The rows, one after another. */
  packed: Column = new Column(Int32Array);
  private words: number;
  /**
   * Open addressing: a row's number plus one, or 0 for an empty place. The bits that a number
   * does not need hold part of its hash, so that a probe seldom has to fetch the wrong row.
   */
  private table = new Int32Array(2 ** 9);
  private readonly foreseen = new Int32Array(1);

  constructor(words: number) {
    this.words = words;
  }

  get bytes(): number {
    return this.packed.bytes + this.table.byteLength;
  }

  hashOf(draft: Int32Array, start: number): number {
    let mixed = 0;
    for (let w = 0; w < this.words; w++) mixed = mix(mixed, draft[start + w]);
    return finish(mixed);
  }

  /** Pulls into the processor's cache the places where `add` will look for some hashes. The sum only keeps the loop alive. */
  foresee(hashes: Int32Array, start: number, stride: number, end: number): void {
    const { table } = this;
    let sum = 0;
    for (let at = start; at < end; at += stride) sum ^= table[hashes[at] & (table.length - 1)];
    this.foreseen[0] = sum;
  }

  /** The number of the row that begins at `draft[start]`. It is added if it is new. */
  add(draft: Int32Array, start: number, hashed: number): number {
    const { table, words } = this;
    const { items } = this.packed;
    const low = table.length - 1;
    let place = hashed & low;
    for (; table[place] !== 0; place = (place + 1) & low) {
      if ((table[place] ^ hashed) & ~low) continue;
      const known = (table[place] & low) - 1;
      let w = 0;
      while (w < words && items[known * words + w] === draft[start + w]) w++;
      if (w === words) return known;
    }
    for (let w = 0; w < words; w++) this.packed.push(draft[start + w]);
    table[place] = (hashed & ~low) | ++this.size;
    if (this.size * 2 > table.length) this.rehash(grown(table.length));
    return this.size - 1;
  }

  /** The same rows, written another way. */
  protected rewrite(packed: Column, words: number): void {
    [this.packed, this.words] = [packed, words];
    this.rehash(this.table.length);
  }

  private rehash(places: number): void {
    // Filled, since a page of memory that is read before it is written has to be fetched twice.
    const table = (this.table = new Int32Array(places).fill(0));
    for (let first = 0; first < this.size; first += batch.length) {
      const count = Math.min(batch.length, this.size - first);
      for (let at = 0; at < count; at++) batch[at] = this.hashOf(this.packed.items, (first + at) * this.words);
      this.foresee(batch, 0, 1, count);
      for (let at = 0; at < count; at++) {
        let place = batch[at] & (places - 1);
        while (table[place] !== 0) place = (place + 1) & (places - 1);
        table[place] = (batch[at] & -places) | (first + at + 1);
      }
    }
  }
}

/** A row's hash is its words mixed in one by one, from 0, and then finished. */
export function mix(mixed: number, word: number): number {
  mixed = Math.imul(mixed ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function finish(mixed: number): number {
  mixed = Math.imul(mixed, 0x85ebca6b);
  return mixed ^ (mixed >>> 13);
}
