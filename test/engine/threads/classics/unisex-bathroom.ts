// Downey: the unisex bathroom, with lightswitches and a turnstile.
import { program, mutex, semaphore } from "buridan";

type Semaphore = ReturnType<typeof semaphore>;

enum Sex {
  Female,
  Male,
}

class Lightswitch {
  #counter = 0;
  readonly #mutex = mutex();

  constructor(private readonly room: Semaphore) {}

  enter(): void {
    this.#mutex.lock();
    try {
      if (++this.#counter === 1) this.room.acquire();
    } finally {
      this.#mutex.unlock();
    }
  }

  leave(): void {
    this.#mutex.lock();
    try {
      if (--this.#counter === 0) this.room.release();
    } finally {
      this.#mutex.unlock();
    }
  }
}

class Bathroom {
  private readonly empty = semaphore(1);
  private readonly turnstile = semaphore(1);
  private readonly switches: Record<Sex, Lightswitch> = {
    [Sex.Female]: new Lightswitch(this.empty),
    [Sex.Male]: new Lightswitch(this.empty),
  };
  readonly occupants = new Map<string, Sex>();

  use(name: string, sex: Sex): void {
    this.turnstile.acquire();
    this.switches[sex].enter();
    this.turnstile.release();
    this.occupants.set(name, sex);
    this.occupants.delete(name);
    this.switches[sex].leave();
  }
}

export default program({
  shared: () => ({ bathroom: new Bathroom() }),
  threads: {
    ann: (s) => s.bathroom.use("ann", Sex.Female),
    beth: (s) => s.bathroom.use("beth", Sex.Female),
    carl: (s) => s.bathroom.use("carl", Sex.Male),
  },
  invariants: { "never mixed": (s) => new Set(s.bathroom.occupants.values()).size <= 1 },
  final: (s) => s.bathroom.occupants.size === 0,
});
