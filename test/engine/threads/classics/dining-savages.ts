// Downey, The Little Book of Semaphores: the dining savages.
import { program, semaphore } from "buridan";

const M = 2; // servings in a full pot
const SAVAGES = 2;
const MEALS = 2;

export default program({
  shared: () => ({ servings: 0, eaten: 0, mutex: semaphore(1), emptyPot: semaphore(0), fullPot: semaphore(0) }),
  threads: [
    function cook(s, t) {
      for (let pot = 0; pot < (SAVAGES * MEALS) / M; pot++) {
        s.emptyPot.acquire();
        t.assert(s.servings === 0, "the cook fills only an empty pot");
        s.servings = M;
        s.fullPot.release();
      }
    },
    ...Array.from({ length: SAVAGES }, () => (s) => {
      for (let meal = 0; meal < MEALS; meal++) {
        s.mutex.acquire();
        if (s.servings === 0) {
          s.emptyPot.release();
          s.fullPot.acquire();
        }
        s.servings--;
        s.eaten++;
        s.mutex.release();
      }
    }),
  ],
  invariants: { "pot within bounds": (s) => s.servings >= 0 && s.servings <= M },
  final: (s) => s.eaten === SAVAGES * MEALS && s.servings === 0,
});
