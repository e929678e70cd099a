// The roller coaster (Andrews; Downey, 5.8). The car runs for ever, and so do the passengers.
import { program, semaphore } from "buridan";

const C = 2;

class Tally {
  private count = 0;
  private readonly mutex = semaphore(1);
  readonly complete = semaphore(0);

  checkIn(action: () => void) {
    this.mutex.acquire();
    action();
    this.count += 1;
    if (this.count === C) {
      this.complete.release();
      this.count = 0;
    }
    this.mutex.release();
  }
}

class Ride {
  boardQueue = semaphore(0);
  unboardQueue = semaphore(0);
  boarders = new Tally();
  unboarders = new Tally();
  aboard = 0;
  running = false;
}

const times = (n: number, action: () => void) => {
  while (n-- > 0) action();
};

function car(ride: Ride) {
  for (;;) {
    times(C, () => ride.boardQueue.release());
    ride.boarders.complete.acquire();
    ride.running = true;
    ride.running = false;
    times(C, () => ride.unboardQueue.release());
    ride.unboarders.complete.acquire();
  }
}

function passenger(ride: Ride) {
  for (;;) {
    ride.boardQueue.acquire();
    ride.boarders.checkIn(() => ride.aboard++);
    ride.unboardQueue.acquire();
    ride.unboarders.checkIn(() => ride.aboard--);
  }
}

export default program({
  shared: () => new Ride(),
  threads: [car, passenger, passenger, passenger],
  invariants: {
    "never overloaded": (ride) => 0 <= ride.aboard && ride.aboard <= C,
    "runs only when full": (ride) => !ride.running || ride.aboard === C,
  },
});
