// Knows when a run has nothing left to do. A line of work that cannot go on is parked, not thrown out of:
// no mode can swallow a pause by catching it, and calls in flight on other lines still finish.

export class Scheduler {
  /** Resolves when no tracked work is under way and none is about to start. */
  readonly idle: Promise<void>;
  private working = 0;
  private declareIdle: () => void = () => {};

  constructor() {
    this.idle = new Promise((resolve) => {
      this.declareIdle = resolve;
    });
    this.lookForIdle();
  }

  async track<T>(work: () => Promise<T>): Promise<T> {
    this.working++;
    try {
      return await work();
    } finally {
      this.working--;
      this.lookForIdle();
    }
  }

  // Between two steps a mode runs only microtasks, so by the next turn of the loop it has begun the second.
  private lookForIdle(): void {
    setImmediate(() => {
      if (this.working === 0) this.declareIdle();
    });
  }
}

export function park(): Promise<never> {
  return new Promise(() => {});
}
