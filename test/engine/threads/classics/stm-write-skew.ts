// A software transactional memory with a global version clock, and the doctors on call.
import { program, mutex } from "buridan";

class AbortedException extends Error {
  constructor(reason: string) {
    super(reason);
    this.name = "AbortedException";
  }
}

class TVar<T> {
  cell: { value: T; stamp: number };
  constructor(value: T) {
    this.cell = { value, stamp: 0 };
  }
}

class Transaction {
  private readonly writes = new Map<TVar<unknown>, unknown>();
  private readonly start: number;

  constructor(private readonly stm: Stm) {
    this.start = stm.clock;
  }

  read<T>(v: TVar<T>): T {
    if (this.writes.has(v)) return this.writes.get(v) as T;
    const { value, stamp } = v.cell;
    if (stamp > this.start) throw new AbortedException("stale read");
    return value;
  }

  write<T>(v: TVar<T>, value: T): void {
    this.writes.set(v, value);
  }

  commit(): void {
    this.stm.commitLock.lock();
    try {
      for (const v of this.writes.keys()) {
        if (v.cell.stamp > this.start) throw new AbortedException("write conflict");
      }
      const stamp = this.stm.clock + 1;
      for (const [v, value] of this.writes) v.cell = { value, stamp };
      this.stm.clock = stamp;
    } finally {
      this.stm.commitLock.unlock();
    }
  }
}

class Stm {
  clock = 0;
  readonly commitLock = mutex();

  atomically<R>(body: (tx: Transaction) => R): R {
    for (;;) {
      const tx = new Transaction(this);
      try {
        const result = body(tx);
        tx.commit();
        return result;
      } catch (e) {
        if (!(e instanceof AbortedException)) throw e;
      }
    }
  }
}

const goOffCall = (doctor: "alice" | "bob") => (s) =>
  s.stm.atomically((tx: Transaction) => {
    const present = Object.values<TVar<boolean>>(s.onCall).filter((v) => tx.read(v)).length;
    if (present >= 2) tx.write(s.onCall[doctor], false);
  });

export default program({
  shared: () => ({ stm: new Stm(), onCall: { alice: new TVar(true), bob: new TVar(true) } }),
  threads: { alice: goOffCall("alice"), bob: goOffCall("bob") },
  invariants: { "someone is on call": (s) => s.onCall.alice.cell.value || s.onCall.bob.cell.value },
});
