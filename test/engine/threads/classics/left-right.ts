// Left-Right (Ramalhete and Correia): wait-free readers over two copies of a structure.
import { program, mutex, type Handle } from "buridan";

class ReadIndicator {
  count = 0;
  arrive(t: Handle) {
    t.add(this, "count", 1);
  }
  depart(t: Handle) {
    t.add(this, "count", -1);
  }
  get empty() {
    return this.count === 0;
  }
}

class LeftRight<T> {
  readonly instances: [T, T];
  private readonly indicators = [new ReadIndicator(), new ReadIndicator()] as const;
  private readonly writers = mutex();
  private side = 0;
  private version = 0;

  constructor(make: () => T) {
    this.instances = [make(), make()];
  }

  read<R>(t: Handle, query: (instance: Readonly<T>) => R): R {
    const indicator = this.indicators[this.version];
    indicator.arrive(t);
    try {
      return query(this.instances[this.side]);
    } finally {
      indicator.depart(t);
    }
  }

  modify(change: (instance: T) => void): void {
    this.writers.lock();
    try {
      change(this.instances[this.side ^ 1]);
      this.side ^= 1;
      const previous = this.version;
      const next = previous ^ 1;
      while (!this.indicators[next].empty);
      this.version = next;
      while (!this.indicators[previous].empty);
      change(this.instances[this.side ^ 1]);
    } finally {
      this.writers.unlock();
    }
  }
}

type Stock = Map<string, number>;
type State = { stock: LeftRight<Stock> };

const ship = (n: number) => (stock: Stock) => {
  stock.set("depot", stock.get("depot")! - n);
  stock.set("shop", stock.get("shop")! + n);
};

function auditor(s: State, t: Handle) {
  const total = s.stock.read(t, (stock) => stock.get("depot")! + stock.get("shop")!);
  t.assert(total === 10, `saw a total of ${total}`);
}

export default program({
  shared: (): State => ({
    stock: new LeftRight(
      () =>
        new Map([
          ["depot", 10],
          ["shop", 0],
        ]),
    ),
  }),
  threads: {
    writer(s) {
      s.stock.modify(ship(1));
      s.stock.modify(ship(2));
    },
    auditor1: auditor,
    auditor2: auditor,
  },
  final: (s) => s.stock.instances.every((stock) => stock.get("shop") === 3),
});
