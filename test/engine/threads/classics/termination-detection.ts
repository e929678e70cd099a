// A termination-detecting barrier for workers that steal (Herlihy & Shavit, 17.6).
import { program, mutex, type Handle } from "buridan";

type Task = () => void;

class TDBarrier {
  constructor(public active: number) {}

  setActive(t: Handle, state: boolean) {
    if (state) t.add(this, "active", 1);
    else t.add(this, "active", -1);
  }

  isTerminated = () => this.active === 0;
}

class TaskQueue {
  private readonly lock = mutex();

  constructor(private readonly tasks: Task[] = []) {}

  isEmpty() {
    return this.tasks.length === 0;
  }

  take(end: "top" | "bottom"): Task | undefined {
    this.lock.lock();
    try {
      return end === "top" ? this.tasks.shift() : this.tasks.pop();
    } finally {
      this.lock.unlock();
    }
  }
}

class Pool {
  readonly done = [false, false];
  readonly td = new TDBarrier(2);
  readonly queues = [
    new TaskQueue(
      this.done.map((_, i) => () => {
        this.done[i] = true;
      }),
    ),
    new TaskQueue(),
  ];

  work(me: number, t: Handle) {
    const victim = this.queues[1 - me];
    let task = this.queues[me].take("bottom");
    while (true) {
      while (task) {
        task();
        task = this.queues[me].take("bottom");
      }
      this.td.setActive(t, false);
      while (!task) {
        if (!victim.isEmpty()) task = victim.take("top");
        if (task) this.td.setActive(t, true);
        else if (this.td.isTerminated()) {
          t.assert(!this.done.includes(false), "termination announced with work outstanding");
          return;
        }
      }
    }
  }
}

export default program({
  shared: () => new Pool(),
  threads: [(pool, t) => pool.work(0, t), (pool, t) => pool.work(1, t)],
  final: (pool) => pool.done.every(Boolean),
});
