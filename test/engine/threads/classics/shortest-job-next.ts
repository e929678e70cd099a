// Shortest-job-next allocation by passing the baton (Andrews, 4.5).
import { program, semaphore } from "buridan";

const JOBS = [
  { id: 0, time: 30 },
  { id: 1, time: 10 },
  { id: 2, time: 20 },
] as const;
type Job = { id: number; time: number };

function createAllocator(clients: number) {
  const e = semaphore(1);
  const b = Array.from({ length: clients }, () => semaphore(0));
  const pairs: Job[] = [];
  let free = true;

  const request = (job: Job) => {
    e.acquire();
    if (!free) {
      pairs.push({ ...job });
      pairs.sort((x, y) => x.time - y.time);
      e.release();
      b[job.id].acquire();
    }
    free = false;
    e.release();
  };

  const release = () => {
    e.acquire();
    free = true;
    const next = pairs.shift();
    (next ? b[next.id] : e).release();
  };

  return { request, release, idle: () => free && pairs.length === 0 };
}

const shared = () => ({ allocator: createAllocator(JOBS.length), users: 0, clock: 0 });

export default program({
  shared,
  threads: JOBS.map((job) => (s: ReturnType<typeof shared>) => {
    s.allocator.request(job);
    s.users++;
    s.clock += job.time;
    s.users--;
    s.allocator.release();
  }),
  invariants: { "one user at a time": (s) => s.users <= 1 },
  final: (s) => s.clock === 60 && s.allocator.idle(),
});
