// Goetz, Java Concurrency in Practice, 10.1.3: cooperating objects.
import { program, monitor } from "buridan";

interface Point {
  readonly x: number;
  readonly y: number;
}

abstract class Synchronized {
  private readonly intrinsic = monitor();

  protected synchronized<T>(body: () => T): T {
    this.intrinsic.enter();
    try {
      return body();
    } finally {
      this.intrinsic.leave();
    }
  }
}

class Taxi extends Synchronized {
  private location: Point = { x: 0, y: 0 };

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly destination: Point,
  ) {
    super();
  }

  getLocation(): Point {
    return this.synchronized(() => this.location);
  }

  setLocation(location: Point): void {
    this.synchronized(() => {
      this.location = location;
      if (location.x === this.destination.x && location.y === this.destination.y) {
        this.dispatcher.notifyAvailable(this);
      }
    });
  }
}

class Dispatcher extends Synchronized {
  readonly taxis = new Set<Taxi>();
  readonly available = new Set<Taxi>();

  notifyAvailable(taxi: Taxi): void {
    this.synchronized(() => this.available.add(taxi));
  }

  getImage(): string {
    return this.synchronized(() =>
      [...this.taxis]
        .map((taxi) => taxi.getLocation())
        .map(({ x, y }) => `(${x},${y})`)
        .join(" "),
    );
  }
}

export default program({
  shared: () => {
    const dispatcher = new Dispatcher();
    const taxi = new Taxi(dispatcher, { x: 3, y: 4 });
    dispatcher.taxis.add(taxi);
    return { dispatcher, taxi, image: "" };
  },
  threads: {
    gps(s) {
      s.taxi.setLocation({ x: 3, y: 4 });
    },
    gui(s) {
      s.image = s.dispatcher.getImage();
    },
  },
  final: (s) => s.dispatcher.available.has(s.taxi),
});
