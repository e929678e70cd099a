/**
 * Finds room for the objects that threads share in a timed run, and takes back those that nothing points at any more.
 * Neither takes any simulated time.
 * @module
 */
import { addressesIn, addressOf, type Address, type Kind } from "../threads/heap/address.js";
import type { Heap } from "../threads/heap/heap.js";
import { visitLocals, type Allocator } from "../threads/heap/publish.js";
import type { Layout, Stored } from "../threads/layout.js";
import type { Value } from "../threads/operations.js";
import type { Thread } from "../threads/run/thread.js";
import { reachable } from "../threads/snapshot.js";

const FEWEST_BETWEEN_COLLECTIONS = 200;

export class Collector implements Allocator {
  readonly heap: Heap;
  private readonly layout: Layout;
  private readonly cells: Stored[];
  private readonly threads: Thread[] = [];
  private readonly free = new Map<Kind, Address[]>();
  private untilCollection = FEWEST_BETWEEN_COLLECTIONS;

  constructor(layout: Layout, cells: Stored[]) {
    this.heap = layout.heap;
    this.layout = layout;
    this.cells = cells;
  }

  serve(thread: Thread): void {
    thread.allocator = this;
    this.threads.push(thread);
  }

  allocate(kind: Kind): Address {
    this.untilCollection--;
    const used = this.free.get(kind)?.pop();
    if (used) {
      for (const cell of used.cells) this.cells[cell] = undefined;
      return used;
    }
    const count = (this.cells[kind.pool.cell] ?? 0) as number;
    this.cells[kind.pool.cell] = count + 1;
    return kind.at(count);
  }

  initialise(cell: number, value: Stored): void {
    this.cells[cell] = value;
  }

  rest(shared: Value[]): void {
    if (this.untilCollection > 0) return;
    const held = [...addressesIn(shared), ...this.threads.flatMap((thread) => this.heldBy(thread))];
    const live = new Set(reachable(this.layout, (cell) => this.cells[cell], held));
    this.free.clear();
    for (const address of this.heap.addresses) {
      if (live.has(address)) continue;
      if (!this.free.has(address.kind)) this.free.set(address.kind, []);
      this.free.get(address.kind)!.push(address);
    }
    this.untilCollection = Math.max(FEWEST_BETWEEN_COLLECTIONS, live.size);
  }

  private heldBy({ frames, op, cell, value, extra }: Thread): Address[] {
    const values: unknown[] = [op, this.heap.ownerOf(cell)?.object, value, extra];
    visitLocals(frames, (one) => (addressOf(one) && values.push(one), one));
    return addressesIn(values);
  }
}
