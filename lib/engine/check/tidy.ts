/**
 * Puts the heap of each state in one standard form, so that heaps that differ only in their names become one state.
 *
 * What must be done depends only on a state's shape: on where its pointers point. There are far fewer shapes than
 * states, so renumber.ts makes a plan for each shape once. This runs after every move, on the packed words of a state.
 * @module
 */
import type { Address } from "../threads/heap/address.js";
import { Link, Links, type Pointing } from "./links.js";
import { IS_TIDY, NO_SLOT, Renumberer } from "./renumber.js";
import { Column } from "./search/column.js";
import { Rows } from "./search/rows.js";
import { fieldIn, setFieldIn, StateSet, type Packing } from "./search/state-set.js";
import type { Tidier } from "./search/system.js";

const { LIKE, RENAMINGS, COUNT, OBJECTS } = Link;
/** Plans can be made again, so they are dropped when they take this much. */
const MOST_BYTES = 2 ** 25;

export class HeapTidier implements Tidier {
  private readonly model: Pointing;
  private readonly states: StateSet;
  private readonly links: Links;
  private readonly renumberer: Renumberer;

  /** The shapes that have a plan, and where each one's plan begins. They hold for one packing. */
  private packing?: Packing;
  private shapes = new Rows(0);
  private readonly planOf = new Column(Int32Array);
  /** For each word, the bits that are part of the shape, and how many slots those are. */
  private shapeBits = new Int32Array(0);
  private shapeSlots = 0;
  /** The draft in hand as it came, and its shape. */
  private words = new Int32Array(0);
  private shape = new Int32Array(0);

  constructor(model: Pointing, states: StateSet) {
    this.model = model;
    this.states = states;
    this.links = new Links(model, states);
    this.renumberer = new Renumberer(model, states, this.links);
    // This numbers the blanks now. Later, a state that is known already must never need a new number.
    for (const { cells } of model.heap.addresses) for (const cell of cells) states.numberOf(cell, undefined);
  }

  get isNeeded(): boolean {
    return this.model.heap.isUsed;
  }

  get bytes(): number {
    return this.links.bytes + this.planBytes;
  }

  private get planBytes(): number {
    return this.shapes.bytes + this.planOf.bytes + this.renumberer.plans.bytes;
  }

  get growth(): string | undefined {
    return this.links.growth;
  }

  tidy(draft: Int32Array, start: number): boolean {
    const { packing } = this.states;
    this.links.keepUp();
    if (this.packing !== packing || this.shapeSlots !== this.links.shaping.size) this.dropPlans();
    this.load(packing, draft, start);
    const shape = this.shapes.add(this.shape, 0, this.shapes.hashOf(this.shape, 0));
    const plan = shape < this.planOf.length ? this.planOf.items[shape] : this.newPlan();
    if (plan !== IS_TIDY && this.states.packing === packing) this.carryOut(plan, packing, draft, start);
    return this.states.packing === packing;
  }

  private dropPlans(): void {
    const { words } = (this.packing = this.states.packing);
    const blanked = this.states.patchFor([...this.links.shaping].flatMap((slot) => [slot, 0]));
    this.shapeBits = Int32Array.from({ length: words }, (_, w) => blanked[2 * w]);
    this.shapeSlots = this.links.shaping.size;
    [this.shapes, this.words, this.shape] = [new Rows(words), new Int32Array(words), new Int32Array(words)];
    this.planOf.length = this.renumberer.plans.length = 0;
  }

  private load(packing: Packing, draft: Int32Array, start: number): void {
    const { words, shape, shapeBits, links } = this;
    for (let w = 0; w < words.length; w++) shape[w] = (words[w] = draft[start + w]) & shapeBits[w];
    // A thread has many local states that point at the same objects.
    const { roots, records } = links;
    for (let at = 0; at < roots.length; at++) {
      const record = links.recordOf(roots[at], fieldIn(packing, words, 0, roots[at]));
      setFieldIn(packing, shape, 0, roots[at], records.items[record + LIKE]);
    }
  }

  private newPlan(): number {
    const plan = this.renumberer.planFor(this.words);
    this.planOf.push(plan);
    if (this.planBytes > MOST_BYTES) this.packing = undefined;
    return plan;
  }

  private carryOut(at: number, packing: Packing, draft: Int32Array, start: number): void {
    const { links, words } = this;
    const plans = this.renumberer.plans.items;
    for (let w = 0; w < words.length; w++, at += 2) draft[start + w] = (words[w] & ~plans[at]) | plans[at + 1];
    while (plans[at] !== NO_SLOT) {
      const step = at++;
      const number = fieldIn(packing, words, 0, plans[step]);
      const record = links.recordOf(plans[step], number);
      let branch = record + RENAMINGS;
      for (let left = links.records.items[record + COUNT]; left >= 0; left--)
        branch = links.branch(branch, plans[at++]);
      // A leaf has the new slot plus one, so that 0 means "not yet", and then the new number.
      const leaf = links.nodeAt(branch);
      const { items } = links.records;
      if (items[leaf] === 0) items.set(this.renamed(number, plans.subarray(step, at)), leaf);
      setFieldIn(packing, draft, start, items[leaf] - 1, items[leaf + 1]);
    }
  }

  /** The leaf for a value, and for the step of a plan that is about its slot. */
  private renamed(number: number, [slot, ...indexes]: Int32Array): number[] {
    const { model, states, links } = this;
    const objects = links.records.items.subarray(links.recordOf(slot, number) + OBJECTS);
    const to = (address: Address): Address => {
      const nth = objects.subarray(0, indexes.length - 1).indexOf(address.id);
      return nth < 0 ? address : address.kind.at(indexes[nth]);
    };
    const target = model.heap.renamedCell(slot, ({ kind }) => kind.at(indexes.at(-1)!));
    return [target + 1, states.numberOf(target, model.renamed(slot, states.valueNumbered(slot, number), to))];
  }
}

/** One state in the standard form. */
export function inStandardForm(model: Pointing, slots: unknown[]): unknown[] {
  if (!model.heap.isUsed) return slots;
  const states = new StateSet(Array.from(slots));
  const tidier = new HeapTidier(model, states);
  return states.valuesOf(states.after(0, [], (draft) => tidier.tidy(draft, 0)));
}
