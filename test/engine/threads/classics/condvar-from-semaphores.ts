// Birrell, "Implementing Condition Variables with Semaphores": the counting attempt.
import { program, mutex, semaphore } from "buridan";

function conditionOn(m: ReturnType<typeof mutex>) {
  const s = semaphore(0);
  const x = semaphore(1);
  let waiters = 0;
  return {
    wait() {
      x.acquire();
      waiters++;
      x.release();
      m.unlock();
      s.acquire();
      m.lock();
    },
    broadcast() {
      x.acquire();
      while (waiters > 0) {
        waiters--;
        s.release();
      }
      x.release();
    },
  };
}

export default program({
  shared: () => {
    const m = mutex();
    return { m, changed: conditionOn(m), phase: "idle" as "idle" | "asked" | "answered" };
  },
  threads: {
    server(s) {
      s.m.lock();
      while (s.phase !== "asked") s.changed.wait();
      s.phase = "answered";
      s.changed.broadcast();
      s.m.unlock();
    },
    client(s) {
      const answered = () => s.phase === "answered";
      s.m.lock();
      s.phase = "asked";
      s.changed.broadcast();
      while (!answered()) s.changed.wait();
      s.m.unlock();
    },
  },
  final: (s) => s.phase === "answered",
});
