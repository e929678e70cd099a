// Ben-Ari's first attempt at the critical section problem. p wants in twice, q once.
import { program } from "buridan";

function takeTurns(me: "p" | "q", rounds: number) {
  const other = me === "p" ? "q" : "p";
  return (s) => {
    let left = rounds;
    do {
      while (s.turn !== me);
      s.critical[me] = true;
      s.critical[me] = false;
      s.turn = other;
    } while (--left > 0);
  };
}

export default program({
  shared: () => ({ turn: "q", critical: { p: false, q: false } }),
  threads: { p: takeTurns("p", 2), q: takeTurns("q", 1) },
  invariants: { "mutual exclusion": ({ critical: { p, q } }) => !(p && q) },
});
