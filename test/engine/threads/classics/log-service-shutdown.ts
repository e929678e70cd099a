// Goetz 7.2.1: a producer-consumer logging service with a shutdown flag.
import { program, monitor } from "buridan";

class IllegalStateException extends Error {}

class LogWriter {
  private readonly lock = monitor();
  private readonly queue: string[] = [];
  private shutdownRequested = false;
  readonly file: string[] = [];

  log(msg: string): void {
    if (this.shutdownRequested) throw new IllegalStateException("logger is shut down");
    this.lock.enter();
    this.queue.push(msg);
    this.lock.broadcast();
    this.lock.leave();
  }

  stop(): void {
    this.lock.enter();
    this.shutdownRequested = true;
    this.lock.broadcast();
    this.lock.leave();
  }

  private take(): string | undefined {
    this.lock.enter();
    try {
      while (this.queue.length === 0 && !this.shutdownRequested) this.lock.wait();
      return this.queue.shift();
    } finally {
      this.lock.leave();
    }
  }

  run = (): void => {
    let msg: string | undefined;
    while ((msg = this.take()) !== undefined) this.file.push(msg);
  };
}

export default program({
  shared: () => ({ logger: new LogWriter(), accepted: [] as string[] }),
  threads: {
    loggerThread(s) {
      s.logger.run();
    },
    client(s) {
      try {
        for (const msg of ["hello", "world"]) {
          s.logger.log(msg);
          s.accepted.push(msg);
        }
      } catch (e) {
        if (!(e instanceof IllegalStateException)) throw e;
      }
    },
    admin(s) {
      s.logger.stop();
    },
  },
  final: (s) => s.accepted.every((msg) => s.logger.file.includes(msg)),
});
