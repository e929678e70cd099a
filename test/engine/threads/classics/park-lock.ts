// A lock with a queue, test-and-set, park and unpark (OSTEP, chapter 28).
import { program, monitor } from "buridan";

// The kernel's side: unpark wakes the thread if it is asleep.
const kernel_new = () => ({ mon: monitor(), asleep: new Set<number>() });
type kernel_t = ReturnType<typeof kernel_new>;

function park(k: kernel_t, tid: number) {
  k.mon.enter();
  k.asleep.add(tid);
  while (k.asleep.has(tid)) k.mon.wait();
  k.mon.leave();
}

function unpark(k: kernel_t, tid: number) {
  k.mon.enter();
  if (k.asleep.delete(tid)) k.mon.broadcast();
  k.mon.leave();
}

type lock_t = { flag: number; guard: number; q: number[] };

function lock(m: lock_t, k: kernel_t, t) {
  while (t.exchange(m, "guard", 1) === 1);
  if (m.flag === 0) {
    m.flag = 1;
    m.guard = 0;
  } else {
    m.q.push(t.id);
    m.guard = 0;
    park(k, t.id);
  }
}

function unlock(m: lock_t, k: kernel_t, t) {
  while (t.exchange(m, "guard", 1) === 1);
  if (m.q.length === 0) m.flag = 0;
  else unpark(k, m.q.shift()!); // the lock passes straight to the woken thread
  m.guard = 0;
}

function worker(s: { m: lock_t; k: kernel_t; counter: number }, t) {
  lock(s.m, s.k, t);
  s.counter = s.counter + 1;
  unlock(s.m, s.k, t);
}

export default program({
  shared: () => ({ m: { flag: 0, guard: 0, q: [] } as lock_t, k: kernel_new(), counter: 0 }),
  threads: [worker, worker],
  final: (s) => s.counter === 2,
});
