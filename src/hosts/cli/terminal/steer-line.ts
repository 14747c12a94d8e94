// The line in which a person types while a run works. The live block draws it.
import { TextEntry } from './text-entry.ts';

export class SteerLine {
  private readonly entry: TextEntry;

  constructor(onLine: (line: string) => void) {
    this.entry = new TextEntry(process.stderr, false, (text) => text && onLine(text));
    // In raw mode the terminal sends no signal.
    this.entry.terminal.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  }

  get text(): string {
    return this.entry.text;
  }

  get cursor(): number {
    const { line, cursor } = this.entry.terminal;
    return this.text.length - line.length + cursor;
  }

  close(): void {
    this.entry.terminal.close();
  }
}

/** "@api use cents" is for the package api. */
export function addressed(line: string, packages: { id: string }[]): { text: string; package?: string } {
  const [, id, text = ''] = /^@(\S+?):?\s+(.+)$/s.exec(line) ?? [];
  return packages.some((item) => item.id === id) ? { text, package: id } : { text: line };
}
