// A set with optimistic synchronization (Herlihy & Shavit, 9.6).
import { program, mutex } from "buridan";

class Entry {
  readonly lock = mutex();
  constructor(
    readonly key: number,
    public next: Entry | null = null,
  ) {}
}

class OptimisticList implements Iterable<number> {
  private readonly head: Entry;

  constructor(...keys: number[]) {
    this.head = [-Infinity, ...keys].reduceRight((next, key) => new Entry(key, next), new Entry(Infinity));
  }

  private validate(pred: Entry, curr: Entry): boolean {
    return pred.next === curr;
  }

  private withWindow<R>(key: number, action: (pred: Entry, curr: Entry) => R): R {
    while (true) {
      let pred = this.head;
      let curr = pred.next!;
      while (curr.key < key) [pred, curr] = [curr, curr.next!];
      pred.lock.lock();
      curr.lock.lock();
      try {
        if (this.validate(pred, curr)) return action(pred, curr);
      } finally {
        pred.lock.unlock();
        curr.lock.unlock();
      }
    }
  }

  add(key: number): boolean {
    return this.withWindow(key, (pred, curr) => {
      if (curr.key === key) return false;
      pred.next = new Entry(key, curr);
      return true;
    });
  }

  remove(key: number): boolean {
    return this.withWindow(key, (pred, curr) => {
      if (curr.key !== key) return false;
      pred.next = curr.next;
      return true;
    });
  }

  *[Symbol.iterator]() {
    for (let e = this.head.next; e?.next; e = e.next) yield e.key;
  }
}

export default program({
  shared: () => ({ set: new OptimisticList(10, 20) }),
  threads: {
    adder: (s, t) => t.assert(s.set.add(15), "15 was absent"),
    remover: (s, t) => t.assert(s.set.remove(10), "10 was present"),
  },
  final: (s) => `${[...s.set]}` === "15,20",
});
