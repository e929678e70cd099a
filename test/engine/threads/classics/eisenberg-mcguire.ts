// Eisenberg and McGuire's n-process mutual exclusion (1972).
import { program } from "buridan";

const N = 3;
enum Flag {
  Idle,
  Waiting,
  Active,
}

interface Memory {
  flags: Flag[];
  turn: number;
  counter: number;
}

function enter(m: Memory, i: number): void {
  let j: number;
  do {
    m.flags[i] = Flag.Waiting;
    j = m.turn;
    while (j !== i) j = m.flags[j] !== Flag.Idle ? m.turn : (j + 1) % N;
    m.flags[i] = Flag.Active;
    for (j = 0; j < N && (j === i || m.flags[j] !== Flag.Active); j++);
  } while (!(j >= N && (m.turn === i || m.flags[m.turn] === Flag.Idle)));
  m.turn = i;
}

function leave(m: Memory, i: number): void {
  let j = (m.turn + 1) % N;
  while (m.flags[j] === Flag.Idle) j = (j + 1) % N;
  m.turn = j;
  m.flags[i] = Flag.Idle;
}

export default program({
  shared: (): Memory => ({ flags: new Array(N).fill(Flag.Idle), turn: 0, counter: 0 }),
  threads: Array.from({ length: N }, (_, i) => (m: Memory) => {
    enter(m, i);
    m.counter++;
    leave(m, i);
  }),
  final: (m) => m.counter === N,
});
