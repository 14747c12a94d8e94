// What a person types or pastes, up to their own Enter. To readline, each line of a paste would be an entry by itself.
import { createInterface, type Interface, type Key } from 'node:readline';

/** With this on, the terminal marks where a paste begins and ends. */
const [MARKS_ON, MARKS_OFF] = ['\u001b[?2004h', '\u001b[?2004l'];

export class TextEntry {
  readonly terminal: Interface;
  /** The pasted lines before the one that is being edited. */
  readonly above: string[] = [];
  private isPasting = false;

  /** `screen` is the terminal's stream. With `echo`, the text is shown on it. */
  constructor(screen: NodeJS.WriteStream, echo: boolean, onEntry: (text: string) => void) {
    this.terminal = createInterface({
      input: process.stdin,
      output: echo ? screen : undefined,
      terminal: true,
    });
    this.terminal.on('line', (line) => {
      this.above.push(line);
      if (this.isPasting) this.terminal.setPrompt('');
      else onEntry(this.above.splice(0).join('\n').trim());
    });
    const onKey = (_: unknown, { name }: Key): void => {
      if (name?.startsWith('paste-')) this.isPasting = name === 'paste-start';
    };
    const canMark = screen.isTTY && process.env.TERM !== 'dumb';
    process.stdin.on('keypress', onKey);
    if (canMark) screen.write(MARKS_ON);
    this.terminal.once('close', () => {
      process.stdin.off('keypress', onKey);
      if (canMark) screen.write(MARKS_OFF);
    });
  }

  get text(): string {
    return [...this.above, this.terminal.line].join('\n');
  }

  paste(text: string): void {
    this.isPasting = true;
    this.terminal.write(text);
    this.isPasting = false;
  }
}
