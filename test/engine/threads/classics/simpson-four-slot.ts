// Simpson's four-slot wait-free register: one writer, one reader, values copied field by field.
import { program } from "buridan";

type Bit = 0 | 1;
const not = (b: Bit) => (b ^ 1) as Bit;

class FourSlot<T extends object> {
  private data: T[][];
  private slot: [Bit, Bit] = [0, 0];
  private latest: Bit = 0;
  private reading: Bit = 0;

  constructor(initial: T) {
    this.data = [0, 1].map(() => [{ ...initial }, { ...initial }]);
  }

  write(item: T): void {
    const pair = not(this.reading);
    const index = not(this.slot[pair]);
    Object.assign(this.data[pair][index], item);
    this.slot[pair] = index;
    this.latest = pair;
  }

  read(): T {
    const pair = this.latest;
    this.reading = pair;
    const index = this.slot[pair];
    return { ...this.data[pair][index] };
  }
}

export default program({
  shared: () => ({ register: new FourSlot({ lo: 0, hi: 0 }) }),
  threads: {
    sensor(s) {
      for (const v of [1, 2]) s.register.write({ lo: v, hi: v });
    },
    display(s, t) {
      const readings = [s.register.read(), s.register.read()];
      readings.forEach(({ lo, hi }) => t.assert(lo === hi, "a reading is never torn"));
      t.assert(readings[0].lo <= readings[1].lo, "readings never go back in time");
    },
  },
});
