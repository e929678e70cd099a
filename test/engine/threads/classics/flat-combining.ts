// Flat combining (Hendler, Incze, Shavit, Tzafrir) around a sequential stack.
import { program, mutex } from "buridan";

type Operation<T> = { kind: "push"; value: T } | { kind: "pop" };

class Publication<T> {
  request: Operation<T> | null = null;
  response: T | undefined = undefined;
}

class CombiningStack<T> {
  readonly items: T[] = [];
  private readonly combiner = mutex();
  private readonly records: Publication<T>[];

  constructor(threads: number) {
    this.records = Array.from({ length: threads }, () => new Publication<T>());
  }

  push(me: number, value: T): void {
    this.execute(me, { kind: "push", value });
  }

  pop(me: number): T | undefined {
    return this.execute(me, { kind: "pop" });
  }

  private execute(me: number, operation: Operation<T>): T | undefined {
    const mine = this.records[me];
    mine.request = operation;
    while (mine.request !== null) {
      if (!this.combiner.tryLock()) continue;
      try {
        this.records.forEach(this.serve, this);
      } finally {
        this.combiner.unlock();
      }
    }
    return mine.response;
  }

  private serve(record: Publication<T>): void {
    const { request } = record;
    if (!request) return;
    if (request.kind === "push") this.items.push(request.value);
    else record.response = this.items.pop();
    record.request = null;
  }
}

export default program({
  shared: () => ({ stack: new CombiningStack<number>(2), popped: [0, 0] }),
  threads: {
    left(s) {
      s.stack.push(0, 1);
      s.popped[0] = s.stack.pop(0) ?? -1;
    },
    right(s) {
      s.stack.push(1, 2);
      s.popped[1] = s.stack.pop(1) ?? -1;
    },
  },
  final: (s) => s.stack.items.length === 0 && s.popped.includes(1) && s.popped.includes(2),
});
