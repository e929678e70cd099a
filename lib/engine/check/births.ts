/**
 * The objects that a thread has shared on its way to a step, and that have no place in the heap yet.
 *
 * What a thread does must depend on its own state alone, while the free places depend on everybody's. So it gives its
 * new objects stand-in addresses, and they get real ones as part of the step.
 * @module
 */
import { addressesIn, renamed, type Address, type Kind, type Renaming } from "../threads/heap/address.js";
import type { Heap } from "../threads/heap/heap.js";
import type { Allocator } from "../threads/heap/publish.js";
import type { Stored, Value, World } from "../threads/operations.js";

type Write = [cell: number, value: Stored, ...late: Value[]];

export class Births implements Allocator {
  readonly heap: Heap;
  readonly delaysWrites: boolean;
  /** All of them come back to the thread if its compare-and-swap fails, and then they need no places. */
  isLoan = false;
  private addresses: Address[] = [];
  private writes: Write[] = [];

  constructor(heap: Heap, delaysWrites: boolean) {
    this.heap = heap;
    this.delaysWrites = delaysWrites;
  }

  get isEmpty(): boolean {
    return this.addresses.length === 0;
  }

  /** All that there is to know of it, to tell it from another. */
  get contents(): unknown[] {
    return [this.addresses, this.writes, this.isLoan];
  }

  get pointers(): Address[] {
    return this.writes.flatMap(([, ...values]) => values.flatMap(addressesIn));
  }

  expectLoan(): void {
    this.isLoan = this.isEmpty;
  }

  allocate(kind: Kind): Address {
    const address = kind.at(-1 - this.addresses.filter((one) => one.kind.pool === kind.pool).length);
    this.addresses.push(address);
    return address;
  }

  initialise(...write: Write): void {
    this.writes.push(write);
  }

  /** The same, after the objects that it points at have been renamed. */
  renamed(to: Renaming): Births {
    const writes = this.writes.map(([cell, ...values]) => [cell, ...renamed(values, to)]);
    return Object.assign(new Births(this.heap, this.delaysWrites), this, { writes });
  }

  /** Gives each object the first free place, and says which that was. Only a plain write can overtake those that fill it in. */
  deliver(world: World, isPlainWrite: boolean): Renaming {
    const places = new Map<Address, Address>();
    for (const address of this.addresses) {
      const { cell } = address.kind.pool;
      const count = (world.get(cell) ?? 0) as number;
      world.set(cell, count + 1);
      places.set(address, address.kind.at(count));
    }
    const to: Renaming = (address) => places.get(address) ?? address;
    for (const [standIn, first, ...late] of this.writes) {
      const cell = this.heap.renamedCell(standIn, to);
      world.set(cell, renamed(isPlainWrite || late.length === 0 ? first : late[0], to));
      if (isPlainWrite && late.length > 0) world.write(cell, renamed(late[0], to));
    }
    return to;
  }
}
