// Szymanski's mutual exclusion algorithm (the waiting room), flag version.
import { program } from "buridan";

const N = 2;

const enum Flag {
  Outside,
  Intent,
  Waiting,
  Doorway,
  Inside,
}

function awaitUntil(condition: () => boolean): void {
  while (!condition()) {
    /* spin */
  }
}

const proc = (self: number) => (s: { flag: Flag[]; critical: number; count: number }, t) => {
  const { flag } = s;

  flag[self] = Flag.Intent;
  awaitUntil(() => flag.every((f) => f < Flag.Doorway));
  flag[self] = Flag.Doorway;
  if (flag.some((f) => f === Flag.Intent)) {
    flag[self] = Flag.Waiting;
    awaitUntil(() => flag.includes(Flag.Inside));
  }
  flag[self] = Flag.Inside;
  awaitUntil(() => flag.slice(0, self).every((f) => f <= Flag.Intent));

  s.critical++;
  t.assert(s.critical === 1, "mutual exclusion");
  s.count++;
  s.critical--;

  awaitUntil(() => flag.slice(self + 1).every((f) => f !== Flag.Waiting && f !== Flag.Doorway));
  flag[self] = Flag.Outside;
};

export default program({
  shared: () => ({ flag: new Array<Flag>(N).fill(Flag.Outside), critical: 0, count: 0 }),
  threads: [...Array(N).keys()].map(proc),
  final: (s) => s.count === N,
});
