// JSON lines to and from a program that stays open.
import { stripVTControlCharacters } from 'node:util';
import { objectIn } from '../../../protocol/text/json.ts';
import type { Exit, Started } from '../program.ts';

/** The program has gone, and all that it said has been read. */
export class Ended extends Error {
  constructor(readonly exit: Exit) {
    super(exit.stderr || 'It ended without a word.');
  }
}

export class Channel<Event extends object> {
  private readonly unread: Event[] = [];
  private exit: Exit | undefined;
  private wake = (): void => {};

  /** `overhear` may make an event of the end of its stderr. */
  constructor(
    private readonly program: Started,
    overhear?: (stderr: string) => Event | undefined,
  ) {
    let partial = '';
    const take = (text: string): void => {
      const lines = text.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) {
        const event = objectIn<Event>(line);
        if (event) this.unread.push(event);
      }
      this.wake();
    };
    const listen = (stderr: string): void => {
      const event = overhear?.(stderr);
      if (event) this.unread.push(event);
      this.wake();
    };
    void program.send('', new AbortController().signal, take, listen).then((exit) => {
      this.exit = { ...exit, stderr: stripVTControlCharacters(exit.stderr) };
      take('\n');
    });
  }

  say(message: object): void {
    this.program.say(`${JSON.stringify(message)}\n`);
  }

  /** Drops what is unread. */
  skip(): void {
    this.unread.length = 0;
  }

  /** The first unread event that is wanted. Those before it stay unread. */
  async next(isWanted: (event: Event) => boolean = () => true): Promise<Event> {
    for (;;) {
      const at = this.unread.findIndex(isWanted);
      if (at >= 0) return this.unread.splice(at, 1)[0] as Event;
      if (this.exit) throw new Ended(this.exit);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }
}
