// The Santa Claus problem (Trono; Downey's solution), scaled down.
import { program, semaphore } from "buridan";

const REINDEER = 1;
const ELF_GROUP = 2;

const northPole = () => ({
  elves: 0,
  reindeer: 0,
  mutex: semaphore(1),
  elfTex: semaphore(1),
  santaSem: semaphore(0),
  reindeerSem: semaphore(0),
  elfSem: semaphore(0),
  diary: [] as string[],
});
type NorthPole = ReturnType<typeof northPole>;

function santa(s: NorthPole) {
  for (let wakeups = 0; wakeups < 2; wakeups++) {
    s.santaSem.acquire();
    s.mutex.acquire();
    if (s.reindeer >= REINDEER) {
      s.diary.push("sleigh");
      s.reindeer -= REINDEER;
      s.reindeerSem.release(REINDEER);
    } else if (s.elves === ELF_GROUP) {
      s.diary.push("help");
      s.elfSem.release(ELF_GROUP);
    }
    s.mutex.release();
  }
}

function reindeer(s: NorthPole) {
  s.mutex.acquire();
  if (++s.reindeer === REINDEER) s.santaSem.release();
  s.mutex.release();
  s.reindeerSem.acquire();
}

function elf(s: NorthPole) {
  s.elfTex.acquire();
  s.mutex.acquire();
  if (++s.elves === ELF_GROUP) s.santaSem.release();
  else s.elfTex.release();
  s.mutex.release();

  s.elfSem.acquire();

  s.mutex.acquire();
  if (--s.elves === 0) s.elfTex.release();
  s.mutex.release();
}

export default program({
  shared: northPole,
  threads: { santa, rudolph: reindeer, alabaster: elf, bushy: elf },
  invariants: { "at most one group of elves": (s) => s.elves <= ELF_GROUP },
  final: (s) => [...s.diary].sort().join() === "help,sleigh",
});
