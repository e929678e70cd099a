import { lock, type Handle } from "buridan";

class AtomicInteger {
  constructor(public value = 0) {}

  get(): number {
    return this.value;
  }

  getAndIncrement(t: Handle): number {
    let seen: number;
    do {
      seen = this.get();
    } while (!t.compareAndSet(this, "value", seen, seen + 1));
    return seen;
  }
}

class TicketLock {
  #next = new AtomicInteger();
  #serving = 0;

  lock(t: Handle): void {
    const ticket = this.#next.getAndIncrement(t);
    while (this.#serving !== ticket);
  }

  unlock(): void {
    this.#serving++;
  }
}

export default lock({
  shared: () => ({ tickets: new TicketLock() }),
  thread({ tickets }, t) {
    tickets.lock(t);
    t.critical();
    tickets.unlock();
  },
});
