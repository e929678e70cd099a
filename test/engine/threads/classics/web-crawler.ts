// The Tour of Go's web crawler, with a sync.WaitGroup.
import { program, mutex, monitor } from "buridan";

const WEB: Record<string, string[]> = { "/": ["/pkg", "/cmd"], "/pkg": ["/"], "/cmd": ["/pkg"] };

class WaitGroup {
  #count = 0;
  #monitor = monitor();

  add(delta: number) {
    this.#monitor.enter();
    try {
      this.#count += delta;
      if (this.#count < 0) throw new RangeError("negative WaitGroup counter");
      if (this.#count === 0) this.#monitor.broadcast();
    } finally {
      this.#monitor.leave();
    }
  }

  done() {
    this.add(-1);
  }

  wait() {
    this.#monitor.enter();
    while (this.#count > 0) this.#monitor.wait();
    this.#monitor.leave();
  }
}

export default program({
  shared: () => ({ mu: mutex(), wg: new WaitGroup(), seen: new Set<string>(), fetched: [] as string[] }),
  threads: {
    main(s, t) {
      const locked = <R>(body: () => R): R => {
        s.mu.lock();
        try {
          return body();
        } finally {
          s.mu.unlock();
        }
      };
      const claim = (url: string) => locked(() => !s.seen.has(url) && !!s.seen.add(url));

      function crawl(url: string) {
        locked(() => s.fetched.push(url));
        for (const link of WEB[url] ?? []) {
          if (!claim(link)) continue;
          t.spawn(() => {
            s.wg.add(1);
            try {
              crawl(link);
            } finally {
              s.wg.done();
            }
          });
        }
      }

      claim("/");
      crawl("/");
      s.wg.wait();
      const pages = locked(() => s.fetched.length);
      t.assert(pages === Object.keys(WEB).length, `only ${pages} pages fetched when Wait returned`);
    },
  },
  final: (s) => new Set(s.fetched).size === s.fetched.length,
});
