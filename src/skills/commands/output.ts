// What a command prints, bounded: its head, its tail, and the tests that it says have failed.
import { stripVTControlCharacters } from 'node:util';
import { count } from '../../protocol/words.ts';

const HEAD_CHARS = 4000;
const TAIL_CHARS = 8000;
const FAILURE_CHARS = 6000;
const LINES_PER_FAILURE = 16;
const LONGEST_NAME_LINE = 1000;
const PASSING_TEST = /^\s*(ok \d|[✓✔√] |--- PASS|PASS )|\.\.\. ok\s*$/;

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
  private openLineAt = 0;
  private readonly names: string[] = [];
  /** The lines after the head that tell of a failed test. */
  private readonly failures: { at: number; line: string }[] = [];
  private roomForFailures = FAILURE_CHARS;
  private linesOfFailure = 0;

  /** `folders` are left out of paths, so that the same failure reads the same in another copy. */
  constructor(private readonly folders: string[] = []) {}

  add(text: string): void {
    const room = HEAD_CHARS - this.head.length;
    this.head += text.slice(0, room);
    this.tail = (this.tail + text.slice(room)).slice(-TAIL_CHARS);
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.endLine();
      this.length += piece.length;
      this.openLine = (this.openLine + piece).slice(0, LONGEST_NAME_LINE);
    }
  }

  get text(): string {
    const tailAt = this.length - this.tail.length;
    const gap = `${count(tailAt - this.head.length, 'character')} left out`;
    const failures = this.failures.filter(({ at }) => at < tailAt).map(({ line }) => line);
    const marks =
      failures.length > 0
        ? [`[${gap}, among them these failures:]`, ...failures, '[The output ends:]']
        : [`[${gap}]`];
    const middle = tailAt > this.head.length ? `\n${marks.join('\n')}\n` : '';
    return this.tidy(this.head + middle + this.tail).trim();
  }

  /** A name is there as often as it was printed, because two tests may share one. */
  get failing(): string[] {
    return [...this.names, ...this.namesIn(this.openLine)].sort();
  }

  private endLine(): void {
    const [line, at, names] = [this.openLine, this.openLineAt, this.namesIn(this.openLine)];
    this.names.push(...names);
    if (names.length > 0) this.linesOfFailure = LINES_PER_FAILURE;
    else if (this.linesOfFailure > 0)
      this.linesOfFailure = PASSING_TEST.test(this.tidy(line)) ? 0 : this.linesOfFailure - 1;
    if (this.linesOfFailure > 0 && this.length > HEAD_CHARS && this.roomForFailures > 0) {
      this.failures.push({ at, line });
      this.roomForFailures -= line.length + 1;
    }
    [this.openLine, this.openLineAt] = ['', ++this.length];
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
