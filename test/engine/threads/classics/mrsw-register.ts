// A multi-reader atomic register from single-reader ones (Herlihy & Shavit, 4.2; Raynal).
import { program } from "buridan";

interface Register<T> {
  read(reader: number): T;
  write(value: T): void;
}

class Stamped<T> {
  constructor(
    readonly stamp: number,
    readonly value: T,
  ) {}

  static initial<T>(value: T) {
    return new Stamped(0, value);
  }
}

class MrswRegister<T> implements Register<T> {
  private readonly table: Array<Stamped<T>>;
  private lastStamp = 0;

  constructor(init: T, readers: number) {
    this.table = Array(readers).fill(Stamped.initial(init));
  }

  read(reader: number): T {
    return this.table[reader].value;
  }

  write(value: T): void {
    const stamped = new Stamped(++this.lastStamp, value);
    for (const i of this.table.keys()) this.table[i] = stamped;
  }
}

export default program({
  shared: () => ({ register: new MrswRegister("old", 2), firstSaw: null as string | null }),
  threads: {
    writer(s) {
      s.register.write("new");
    },
    reader0(s) {
      s.firstSaw = s.register.read(0);
    },
    reader1(s, t) {
      const earlier = s.firstSaw;
      const mine = s.register.read(1);
      t.assert(!(earlier === "new" && mine === "old"), "new/old inversion");
    },
  },
});
