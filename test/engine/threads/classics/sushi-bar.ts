// Downey: the sushi bar. Whoever finds it full waits until the whole party has left.
import { program, semaphore } from "buridan";

const SEATS = 1;

function customer(s) {
  const { mutex, block } = s;

  mutex.acquire();
  if (s.mustWait) {
    s.waiting += 1;
    mutex.release();
    block.acquire();
    mutex.acquire();
    s.waiting -= 1;
  }
  s.eating += 1;
  s.mustWait = s.eating === SEATS;
  mutex.release();

  // eat sushi

  mutex.acquire();
  s.eating -= 1;
  if (s.eating === 0) {
    block.release(Math.min(SEATS, s.waiting));
    s.mustWait = false;
  }
  mutex.release();
}

export default program({
  shared: () => ({ eating: 0, waiting: 0, mustWait: false, mutex: semaphore(1), block: semaphore(0) }),
  threads: [customer, customer, customer],
  invariants: { "no more diners than seats": ({ eating }) => eating <= SEATS },
});
