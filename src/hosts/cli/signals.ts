// Being told to stop. The first signal ends the command in good order, and a later one ends it at once.

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** A launcher such as npx passes on the Ctrl+C that this process has had from the terminal already. */
const ECHO_MS = 1000;

export class Signals {
  /** When the first came. */
  received: number | undefined;
  isRepeated = false;
  private readonly handlers: (() => void)[];

  constructor(usually: () => void) {
    this.handlers = [usually];
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
  }

  /** Some libraries listen as they load, and raise the signal again, which on Windows kills the process outright. */
  dropOtherListeners(): void {
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal))
        if (listener !== this.onSignal) process.off(signal, listener);
  }

  /** Until `release`, a signal only resolves `stopped`, and the caller sees to the rest. */
  take(): { stopped: Promise<void>; release(): void } {
    let stop = (): void => {};
    const stopped = new Promise<void>((resolve) => {
      stop = resolve;
    });
    this.handlers.push(stop);
    if (this.received) stop();
    return { stopped, release: () => void this.handlers.splice(this.handlers.indexOf(stop), 1) };
  }

  private readonly onSignal = (): void => {
    if (this.received === undefined) {
      this.received = Date.now();
      this.handlers.at(-1)?.();
    } else if (Date.now() - this.received > ECHO_MS) {
      this.isRepeated = true;
      this.handlers[0]?.();
    }
  };
}
