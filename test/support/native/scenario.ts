// One piece of work that every kind of seat must get through by its own tool calling: parallel reads, an edit, a
// command, a kill and a resume, a compaction, and a repair.
import { expect } from 'vitest';
import { gang8, gang8Json } from '../cli.ts';
import type { Machine } from '../machine.ts';
import { tools as installed } from '../tools.ts';

/** One request, as a provider's stand-in has read it off the wire. */
export interface Asked {
  /** Without any prefix that a CLI gives them. */
  tools: string[];
  /** The instructions and every message. */
  all: string;
  /** The results and the words that follow the model's last reply. */
  news: string;
}

export interface Replied {
  text?: string;
  /** A string is sent as it is. */
  calls?: [name: string, args: object | string][];
}

export type Model = (asked: Asked) => Replied | Promise<Replied>;

const notes = (n: number) =>
  `notes ${n} begin\n${`line of the notes, number ${n}\n`.repeat(500)}notes ${n} end\n`;

const FILES = {
  'price.js': 'export const price = (net) => net * 1.19; // with tax\r\n',
  'name.txt': 'shop\n',
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [`notes${n}.txt`, notes(n)])),
};
/** It holds two of the notes beside the instructions, and not four. */
export const WINDOW = 24_000;
const COMMAND = `node -e "require('fs').writeFileSync('made.txt', 'by a command'); console.log('ran', 6 * 7)"`;

const FINDING = {
  severity: 'P1',
  path: 'price.js',
  quote: 'net * 1.2',
  claim: 'The comment is out of date.',
};
const reading = (n: number): Replied => ({ calls: [['read_file', { path: `notes${n}.txt` }]] });
const editing = (old_string: string, new_string: string): Replied['calls'][0] => [
  'edit_file',
  { path: 'price.js', old_string, new_string },
];

/** What the author must have been told, and what it then says. */
const AUTHOR: [expected: RegExp, reply: Replied][] = [
  [
    /Raise the tax/,
    {
      text: 'I will look.',
      calls: [
        ['read_file', { path: 'price.js' }],
        ['read_file', { path: 'name.txt' }],
      ],
    },
  ],
  [/net \* 1\.19.*shop/s, { calls: [editing('1.19', '1.2'), ['shell', { command: COMMAND }]] }],
  [/Done.*ran 42.*made\.txt/s, reading(1)],
  [/notes 1 end/, reading(2)],
  [/notes 2 end/, reading(3)],
  [/notes 3 end/, reading(4)],
  [/notes 4 end/, { text: 'The tax is now 20%.' }],
  [/The comment is out of date/, { calls: [editing('with tax', 'with 20% tax')] }],
  [/Done/, { text: 'The tax and its comment are now 20%.' }],
];
const KILLED_AT = 3;

export class Scenario {
  /** What each request was, in order. */
  readonly heard: string[] = [];
  readonly faults: string[] = [];
  /** Called at the request that is never answered. Without it, all are. */
  kill?: () => void;
  private turn = 0;

  model: Model = ({ tools, all, news }) => {
    if (/SKILL:|END ARTIFACT/.test(all)) this.faults.push('It was taught the text grammar.');
    if (tools.includes('submit_verdict')) {
      this.heard.push('review');
      const verdict = all.includes('with 20% tax')
        ? { verdict: 'PASS' }
        : { verdict: 'FAIL', findings: [FINDING] };
      return { calls: [['submit_verdict', verdict]] };
    }
    if (news.includes('about to outgrow your window')) {
      this.heard.push('summary');
      return { text: 'I raised the tax, and am reading the notes.' };
    }
    const [expected, reply] = AUTHOR[this.turn] ?? [/^$/, { text: 'There was no more to say.' }];
    if (!expected.test(news))
      this.faults.push(`Turn ${this.turn + 1} lacks ${expected}: ${news.slice(-600)}`);
    if (this.turn === KILLED_AT && this.kill) {
      this.kill();
      this.kill = undefined;
      this.heard.push('killed');
      return new Promise(() => {});
    }
    this.heard.push(`turn ${++this.turn}`);
    return reply;
  };

  /** The config of a machine on which two such seats do the work. */
  prepare(on: Machine, seat: object, rest: object = {}) {
    on.write(FILES);
    if (installed.bubblewrap) on.link(installed.bubblewrap);
    on.configure({
      seats: { a: { ...seat, family: 'one', window: WINDOW }, b: { ...seat, family: 'two', window: WINDOW } },
      commands: { sandboxed: 'allow', allow: [COMMAND] },
      ...rest,
    });
  }

  /** Each turn was asked for once, and the work is what the calls made it. */
  expectDone(on: Machine, wasKilled = true) {
    expect(this.faults).toEqual([]);
    const turns = AUTHOR.map((_, at) => `turn ${at + 1}`);
    expect(this.heard.filter((name) => name !== 'summary')).toEqual([
      ...turns.slice(0, KILLED_AT),
      ...(wasKilled ? ['killed'] : []),
      ...turns.slice(KILLED_AT, -2),
      'review',
      ...turns.slice(-2),
      'review',
    ]);
    expect(this.heard).toContain('summary');
    expect(on.files()).toEqual({
      ...FILES,
      'price.js': 'export const price = (net) => net * 1.2; // with 20% tax\r\n',
      'made.txt': 'by a command',
    });
  }

  /** Through the built CLI, which is killed in the middle of a request. */
  async run(on: Machine, seat: object) {
    this.prepare(on, seat);
    const first = gang8(on, ['ask', '--json', REQUEST]);
    this.kill = () => first.kill('SIGKILL');
    const { signal, stdout } = await first;
    expect([signal, stdout, this.faults]).toEqual(['SIGKILL', '', []]);
    const offer = await gang8Json(on, 'resume', 'latest');
    expect([offer.error, offer.degraded, offer.warnings, this.faults]).toEqual([null, [], [], []]);
    expect(offer).toMatchObject({ check: { outcome: 'passed' }, usage: { calls: this.heard.length } });
    await gang8Json(on, 'approve', 'latest');
    this.expectDone(on);
    return offer;
  }
}

export const REQUEST = 'Raise the tax to 20%.';
