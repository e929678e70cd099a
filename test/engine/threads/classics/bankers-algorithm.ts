// Dijkstra's banker's algorithm as a monitor (Tanenbaum, 6.5).
import { program, monitor } from "buridan";

type Vector = readonly number[];
const plus = (a: Vector, b: Vector) => a.map((x, i) => x + b[i]);
const minus = (a: Vector, b: Vector) => a.map((x, i) => x - b[i]);
const fits = (a: Vector, b: Vector) => a.every((x, i) => x <= b[i]);

class Banker {
  private readonly mon = monitor();
  private held = new Map<string, Vector>();

  constructor(
    public available: Vector,
    private readonly claims: Record<string, Vector>,
  ) {
    for (const name of Object.keys(claims))
      this.held.set(
        name,
        available.map(() => 0),
      );
  }

  private isSafe(work: Vector, held: Map<string, Vector>): boolean {
    const pending = [...held];
    while (pending.length) {
      const i = pending.findIndex(([name, has]) => fits(minus(this.claims[name], has), work));
      if (i < 0) return false;
      const [[, has]] = pending.splice(i, 1);
      work = plus(work, has);
    }
    return true;
  }

  request(name: string, amount: Vector) {
    this.mon.enter();
    try {
      const total = plus(this.held.get(name)!, amount);
      if (!fits(total, this.claims[name])) throw new Error(`${name} exceeded its claim`);
      while (
        !fits(amount, this.available) ||
        !this.isSafe(minus(this.available, amount), new Map(this.held).set(name, total))
      ) {
        this.mon.wait();
      }
      this.available = minus(this.available, amount);
      this.held.set(name, total);
    } finally {
      this.mon.leave();
    }
  }

  releaseAll(name: string) {
    this.mon.enter();
    try {
      this.available = plus(this.available, this.held.get(name)!);
      this.held.set(
        name,
        this.available.map(() => 0),
      );
      this.mon.broadcast();
    } finally {
      this.mon.leave();
    }
  }
}

const TAPE = [1, 0];
const PLOTTER = [0, 1];
const PLANS: Record<string, Vector[]> = { a: [TAPE, PLOTTER], b: [PLOTTER, TAPE], c: [TAPE, TAPE] };

export default program({
  shared: () => ({ banker: new Banker([2, 1], { a: [1, 1], b: [1, 1], c: [2, 0] }) }),
  threads: Object.fromEntries(
    Object.entries(PLANS).map(([name, plan]) => [
      name,
      ({ banker }: { banker: Banker }) => {
        plan.forEach((amount) => banker.request(name, amount));
        banker.releaseAll(name);
      },
    ]),
  ),
  invariants: { "never overcommitted": (s) => Math.min(...s.banker.available) >= 0 },
  final: (s) => JSON.stringify(s.banker.available) === "[2,1]",
});
