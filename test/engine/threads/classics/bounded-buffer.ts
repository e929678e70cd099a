import { program, mutex } from "buridan";

class BoundedBuffer<T> {
  private readonly lock = mutex();
  private readonly notFull = this.lock.newCondition();
  private readonly notEmpty = this.lock.newCondition();
  private readonly items: T[] = [];

  constructor(private readonly capacity: number) {}

  put(item: T): void {
    this.lock.lock();
    try {
      while (this.items.length === this.capacity) this.notFull.wait();
      this.items.push(item);
      this.notEmpty.signal();
    } finally {
      this.lock.unlock();
    }
  }

  take(): T {
    this.lock.lock();
    try {
      while (this.items.length === 0) this.notEmpty.wait();
      this.notFull.signal();
      return this.items.shift()!;
    } finally {
      this.lock.unlock();
    }
  }
}

export default program({
  shared: () => ({ buffer: new BoundedBuffer<string>(1), received: [] as string[] }),
  threads: {
    baker(s) {
      s.buffer.put("bread");
    },
    brewer(s) {
      s.buffer.put("ale");
    },
    consumer(s) {
      for (let i = 0; i < 2; i++) s.received.push(s.buffer.take());
    },
  },
  final: (s) => [...s.received].sort().join() === "ale,bread",
});
