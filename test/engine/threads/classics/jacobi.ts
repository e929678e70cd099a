// Andrews ch. 11: Jacobi iteration on a rod, one worker a point, two grids and a barrier.
import { program, barrier } from "buridan";

const ROD = Object.freeze([0, 0, 0, 16]);
const WORKERS = ROD.length - 2;
const ITERATIONS = 2;

const relax = (grid: readonly number[], i: number) => (grid[i - 1] + grid[i + 1]) / 2;

function sequential(): number[] {
  let grid = [...ROD];
  for (let k = 0; k < ITERATIONS; k++) {
    grid = grid.map((v, i, old) => (i === 0 || i === old.length - 1 ? v : relax(old, i)));
  }
  return grid;
}

const EXPECTED = sequential();

export default program({
  shared: () => ({ a: [...ROD], b: [...ROD], phase: barrier(WORKERS), answer: [] as number[] }),
  threads: {
    main(s, t) {
      const workers = [];
      for (let i = 1; i <= WORKERS; i++) {
        workers.push(
          t.spawn(() => {
            let [from, to] = [s.a, s.b];
            for (let k = 0; k < ITERATIONS; k++) {
              to[i] = relax(from, i);
              s.phase.wait();
              [from, to] = [to, from];
            }
          }),
        );
      }
      workers.forEach((w) => t.join(w));
      s.answer = (ITERATIONS % 2 ? s.b : s.a).slice();
    },
  },
  final: (s) => EXPECTED.every((v, i) => Math.abs(v - s.answer[i]) < 1e-9),
});
