// What a command prints, bounded: its head, its tail, and the names of the tests that it says have failed.
import { stripVTControlCharacters } from 'node:util';
import { count } from '../../protocol/words.ts';

const HEAD_CHARS = 4000;
const TAIL_CHARS = 8000;
const LONGEST_NAME_LINE = 1000;

/**
 * TAP, node and vitest, jest, pytest, unittest, go, cargo, mocha and ESLint, in that order. A linter's positions and
 * totals are no part of a name, because any edit moves them.
 */
const FAILING_TEST = [
  /^not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)/,
  /^[✖✕×] (?!failing tests:|\d+ problems? \()(.+)/,
  /^● (?!Console$)(.+)/,
  /^(?:FAILED|ERROR) (\S+\.py\b.*?)(?: - .*)?$/,
  /^(?:FAIL|ERROR): (\w+ \(.+\))/,
  /^--- FAIL: (\S+)/,
  /^test (.+) \.\.\. FAILED$/,
  /^\d+\) (.+)/,
  /^FAIL\s+(\S+(?: > .+)?)/,
  /^\d+:\d+\s+error\s+(.+?)(?:\s{2,}\S+)?$/,
];

export class Output {
  length = 0;
  private head = '';
  private tail = '';
  private openLine = '';
  private readonly names: string[] = [];

  /** `folders` are left out of paths, so that the same failure reads the same in another copy. */
  constructor(private readonly folders: string[] = []) {}

  add(text: string): void {
    this.length += text.length;
    const room = HEAD_CHARS - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-TAIL_CHARS);
    const lines = (this.openLine + text).split('\n');
    this.openLine = lines.pop()?.slice(0, LONGEST_NAME_LINE) ?? '';
    for (const line of lines) this.names.push(...this.namesIn(line));
  }

  get text(): string {
    const gap = this.length - this.head.length - this.tail.length;
    const mark = gap > 0 ? `\n[${count(gap, 'character')} left out]\n` : '';
    return this.tidy(this.head + mark + this.tail).trim();
  }

  /** A name is there as often as it was printed, because two tests may share one. */
  get failing(): string[] {
    return [...this.names, ...this.namesIn(this.openLine)].sort();
  }

  private namesIn(raw: string): string[] {
    const line = this.tidy(raw.slice(0, LONGEST_NAME_LINE)).trim();
    const name = FAILING_TEST.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    return name ? [name.replace(/ \(?[\d.]+ ?m?s\)?$/, '')] : [];
  }

  private tidy(text: string): string {
    return this.folders.reduce(
      (rest, folder) => rest.replaceAll(`file://${folder}`, '.').replaceAll(folder, '.'),
      stripVTControlCharacters(text),
    );
  }
}
