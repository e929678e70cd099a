// Herlihy & Shavit 12.5: a bitonic counting network of width 4.
import { program, mutex } from "buridan";

class Balancer {
  private toggle = true;
  private readonly lock = mutex();

  traverse(): 0 | 1 {
    this.lock.lock();
    try {
      return this.toggle ? 0 : 1;
    } finally {
      this.toggle = !this.toggle;
      this.lock.unlock();
    }
  }
}

class Merger {
  private readonly half?: Merger[];
  private readonly layer: Balancer[];

  constructor(private readonly width: number) {
    this.layer = Array.from({ length: width / 2 }, () => new Balancer());
    if (width > 2) this.half = [new Merger(width / 2), new Merger(width / 2)];
  }

  traverse(input: number): number {
    const side = input < this.width / 2 ? input % 2 : 1 - (input % 2);
    const output = this.half?.[side].traverse(input >> 1) ?? 0;
    return 2 * output + this.layer[output].traverse();
  }
}

class Bitonic {
  private readonly half?: Bitonic[];
  private readonly merger: Merger;

  constructor(private readonly width: number) {
    this.merger = new Merger(width);
    if (width > 2) this.half = [new Bitonic(width / 2), new Bitonic(width / 2)];
  }

  traverse(input: number): number {
    const size = this.width / 2;
    const subnet = Math.floor(input / size);
    const output = this.half?.[subnet].traverse(input % size) ?? 0;
    return this.merger.traverse(subnet * size + output);
  }
}

const WIDTH = 4;
const WIRES = [0, 1, 3];

export default program({
  shared: () => ({
    network: new Bitonic(WIDTH),
    counters: Array.from({ length: WIDTH }, (_, i) => i),
    got: WIRES.map(() => -1),
  }),
  threads: WIRES.map((wire, i) => (s, t) => {
    s.got[i] = t.add(s.counters, s.network.traverse(wire), WIDTH);
  }),
  final: (s) => [...s.got].sort((a, b) => a - b).every((value, i) => value === i),
});
