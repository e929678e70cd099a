// Herlihy & Shavit 9.8: the Harris-Michael lock-free set.
import { program } from "buridan";

class AtomicMarkableReference<T> {
  private pair: readonly [T, boolean];

  constructor(ref: T, mark = false) {
    this.pair = [ref, mark];
  }

  get(): readonly [T, boolean] {
    return this.pair;
  }
  get reference(): T {
    return this.pair[0];
  }

  compareAndSet(t, expectedRef: T, newRef: T, expectedMark: boolean, newMark: boolean): boolean {
    const current = this.pair;
    return (
      current[0] === expectedRef &&
      current[1] === expectedMark &&
      t.compareAndSet(this, "pair", current, [newRef, newMark])
    );
  }
}

class ListNode {
  readonly next: AtomicMarkableReference<ListNode | null>;
  constructor(
    readonly key: number,
    next: ListNode | null,
  ) {
    this.next = new AtomicMarkableReference(next);
  }
}

class LockFreeList {
  private readonly head: ListNode;

  constructor(...sorted: number[]) {
    const first = sorted.reduceRight((next, key) => new ListNode(key, next), new ListNode(Infinity, null));
    this.head = new ListNode(-Infinity, first);
  }

  private find(t, key: number): { pred: ListNode; curr: ListNode } {
    retry: while (true) {
      let pred = this.head;
      let curr = pred.next.reference!;
      while (true) {
        let [succ, marked] = curr.next.get();
        while (marked) {
          if (!pred.next.compareAndSet(t, curr, succ, false, false)) continue retry;
          curr = succ!;
          [succ, marked] = curr.next.get();
        }
        if (curr.key >= key) return { pred, curr };
        pred = curr;
        curr = succ!;
      }
    }
  }

  add(t, key: number): boolean {
    for (;;) {
      const { pred, curr } = this.find(t, key);
      if (curr.key === key) return false;
      if (pred.next.compareAndSet(t, curr, new ListNode(key, curr), false, false)) return true;
    }
  }

  remove(t, key: number): boolean {
    for (;;) {
      const { pred, curr } = this.find(t, key);
      if (curr.key !== key) return false;
      const succ = curr.next.reference;
      if (!curr.next.compareAndSet(t, succ, succ, false, true)) continue;
      pred.next.compareAndSet(t, curr, succ, false, false);
      return true;
    }
  }

  *[Symbol.iterator](): Generator<number> {
    for (let n = this.head.next.reference!; n.key < Infinity; n = n.next.reference!) {
      if (!n.next.get()[1]) yield n.key;
    }
  }
}

export default program({
  shared: () => ({ set: new LockFreeList(1, 3) }),
  threads: {
    remover(s, t) {
      t.assert(s.set.remove(t, 1), "1 was present");
    },
    adder(s, t) {
      t.assert(s.set.add(t, 2), "2 was absent");
    },
  },
  final: (s) => [...s.set].join() === "2,3",
});
