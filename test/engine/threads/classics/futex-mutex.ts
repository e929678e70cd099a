// Drepper, Futexes Are Tricky: the three-state mutex, over a model of the kernel's futex.
import { program, mutex, semaphore } from "buridan";

const UNLOCKED = 0,
  LOCKED = 1,
  CONTENDED = 2;

function futex_wait(f, expected: number) {
  f.bucket.lock();
  if (f.val !== expected) {
    f.bucket.unlock();
    return; // EWOULDBLOCK
  }
  const parked = semaphore(0);
  f.waiters.push(parked);
  f.bucket.unlock();
  parked.acquire();
}

function futex_wake(f, n: number) {
  f.bucket.lock();
  for (const parked of f.waiters.splice(0, n)) parked.release();
  f.bucket.unlock();
}

function lock(t, f) {
  let c: number;
  if ((c = t.compareExchange(f, "val", UNLOCKED, LOCKED)) !== UNLOCKED) {
    if (c !== CONTENDED) c = t.exchange(f, "val", CONTENDED);
    while (c !== UNLOCKED) {
      futex_wait(f, CONTENDED);
      c = t.exchange(f, "val", CONTENDED);
    }
  }
}

function unlock(t, f) {
  if (t.add(f, "val", -1) !== LOCKED) {
    f.val = UNLOCKED;
    futex_wake(f, 1);
  }
}

function worker(s, t) {
  lock(t, s.futex);
  s.counter++;
  unlock(t, s.futex);
}

export default program({
  shared: () => ({ futex: { val: UNLOCKED, bucket: mutex(), waiters: [] }, counter: 0 }),
  threads: Array(3).fill(worker),
  final: (s) => s.counter === 3 && s.futex.val === UNLOCKED,
});
