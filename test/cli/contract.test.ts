// What a program may rely on: one document, the exit codes, the progress file, signals and pipes.
import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { gang8, gang8Json, withSeats } from '../support/cli.ts';
import { machine } from '../support/machine.ts';
import { held, PASS } from '../support/script.ts';

const posix = test.skipIf(process.platform === 'win32');
const parsed = (ndjson: string) =>
  ndjson
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each([
  [0, 'an answer', { lead: 'Yes.' }, [], { status: 'answered', error: null }],
  [1, 'a refusal', {}, ['--from', '.'], { error: { code: 'forbidden' } }, { GANG8_SEAT: 'a' }],
  [2, 'a usage error', {}, ['--frob'], { error: { code: 'usage', hint: 'See `gang8 ask --help`.' } }],
  [3, 'seats that all fail', { lead: { fail: 'crashed' } }, ['--seats', 'a'], { error: { code: 'no_seat' } }],
  [
    4,
    'a call past --timeout',
    { lead: held('Late.') },
    ['--seats', 'a', '--timeout', '200ms'],
    { error: { code: 'limit' } },
  ],
  [
    4,
    'a run past --time',
    { lead: held('Late.') },
    ['--time', '200ms'],
    { status: 'paused', error: { code: 'limit' } },
  ],
  [5, 'an unchecked answer', { lead: 'Yes.' }, ['--seats', 'a'], { status: 'answered', error: null }],
  [6, 'a bad config', {}, ['--config', 'nowhere.yaml'], { error: { code: 'config' } }],
])(
  'exit %i for %s, in one document and in the last line of progress',
  async (exit, _name, script, args, expected, env = {}) => {
    const user = machine();
    await withSeats(user, script);
    Object.assign(user.env, env);
    const file = join(user.folder, 'progress');
    const answer = await gang8Json(user, 'ask', 'hi', ...args, '--progress-file', file);
    expect(answer).toMatchObject({ exit, ...expected });
    const lines = parsed(readFileSync(file, 'utf8'));
    expect(lines[0]).toMatchObject({ type: 'start', schema_version: 1 });
    expect(lines.at(-1)).toMatchObject({
      type: 'exit',
      exit_code: exit,
      run: answer.run ?? null,
      error: answer.error,
    });
    if (exit === 0)
      expect(lines.filter(({ type }) => type === 'call.started')).toMatchObject([
        { run: answer.run, seat: 'a', role: 'lead', text: 'a is working' },
        { seat: 'b', role: 'reviewer' },
      ]);
  },
);

test('a progress file is written over, and no other file is', async () => {
  const user = machine({ 'notes.jsonl': '{"type":"start"}\n' });
  const runs = (file: string) => gang8Json(user, 'runs', `--progress-file=${file}`);
  for (const refused of await Promise.all(['notes.jsonl', '.', 'no/such/folder'].map(runs)))
    expect(refused).toMatchObject({ exit: 2, error: { hint: expect.stringContaining('another path') } });
  await runs('progress');
  await runs('progress');
  const { progress, ...others } = user.files();
  expect(parsed(progress).map(({ type }) => type)).toEqual(['start', 'exit']);
  expect(others).toEqual({ 'notes.jsonl': '{"type":"start"}\n' });
});

posix('a FIFO holds nothing up: unread, full, or read late', async () => {
  const user = machine();
  const lead = held('Yes.');
  const cast = await withSeats(user, { lead }, { ids: ['a'] });
  const [unread, full, late] = ['unread', 'full', 'late'].map((name) => join(user.folder, name));
  execFileSync('mkfifo', [unread, full, late]);
  const idleReader = openSync(full, 'r+');
  const outcomes = Promise.all([
    gang8Json(user, 'runs', '--progress-file', unread),
    // Its last line quotes the name, and so is larger than a pipe.
    gang8Json(user, 'show', 'x'.repeat(100_000), '--progress-file', full),
    gang8Json(user, 'ask', 'hi', '--progress-file', late),
  ]);
  await expect.poll(() => cast.calls).toHaveLength(1);
  const reading = readFile(late, 'utf8');
  lead.release();
  expect((await outcomes).map(({ exit }) => exit)).toEqual([0, 2, 5]);
  closeSync(idleReader);
  const lines = parsed(await reading);
  expect([lines[0].type, lines[1].type, lines.at(-1).exit_code]).toEqual(['start', 'run.started', 5]);
});

posix.each(['SIGINT', 'SIGTERM'])(
  '%s stops every seat, is recorded, and leaves the run resumable',
  async (signal) => {
    const user = machine();
    const cast = await withSeats(user, { lead: 'Yes.', reviewer: [held(PASS), PASS] });
    const file = join(user.folder, 'progress');
    const asking = gang8(user, ['ask', '--json', 'hi', '--progress-file', file]);
    await expect.poll(() => cast.calls).toHaveLength(2);
    // Twice, as when a launcher passes on what the terminal has sent already.
    for (const _ of [1, 2]) process.kill(asking.pid, signal);
    const { stdout, exitCode } = await asking;
    const report = JSON.parse(stdout);
    expect({ exitCode, ...report }).toMatchObject({ exitCode: 1, status: 'paused', resumable: true });
    expect(() => process.kill(cast.heard[1].pid, 0)).toThrow();
    expect(parsed(readFileSync(user.logOf(report.run), 'utf8')).at(-1)).toMatchObject({
      type: 'run.stopped',
      error: { code: 'interrupted' },
    });
    expect(parsed(readFileSync(file, 'utf8')).at(-1)).toMatchObject({ exit_code: 1, status: 'paused' });
  },
);

posix('a signal before there is a run is answered too', async () => {
  const user = machine();
  const file = join(user.folder, 'progress');
  const asking = gang8(user, ['ask', '-', '--json', '--progress-file', file], { input: undefined });
  await expect.poll(() => existsSync(file)).toBe(true);
  process.kill(asking.pid, 'SIGTERM');
  const { stdout, exitCode } = await asking;
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({ exitCode: 1, error: { code: 'interrupted' } });
  expect(parsed(readFileSync(file, 'utf8')).at(-1)).toMatchObject({ exit_code: 1 });
});

test('closed pipes do not stop a run', async () => {
  const user = machine();
  const file = join(user.folder, 'progress');
  const asking = gang8(user, ['ask', '--backend', 'mock', 'hi', '--progress-file', file]);
  for (const stream of [asking.stdout, asking.stderr]) stream.destroy();
  expect((await asking).exitCode).toBe(0);
  expect(parsed(readFileSync(file, 'utf8')).at(-1)).toMatchObject({ exit_code: 0, status: 'answered' });
});

test.runIf(existsSync('/dev/full'))('output that is lost to a full disk is a failure', async () => {
  const full = openSync('/dev/full', 'w');
  const { exitCode, stderr } = await gang8(machine(), ['runs', '--json'], { stdout: full });
  closeSync(full);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('ENOSPC') });
});

test('a run records the agent that began it, and progress goes to stderr in plain lines', async () => {
  const user = machine();
  Object.assign(user.env, { CODEX_HOME: user.home, CURSOR_TRACE_ID: '1' });
  const ask = (env, ...args) =>
    gang8(user, ['ask', '--backend', 'mock', 'hi', ...args], { env: { ...user.env, ...env } });
  const [person, named, found] = await Promise.all([
    ask({}, '--json'),
    ask({ CLAUDECODE: '1' }, '--json', '--agent', 'mine'),
    ask({ CODEX_THREAD_ID: '1' }),
  ]);
  expect(JSON.parse(person.stdout)).toMatchObject({ origin: 'cli', agent: null });
  expect(JSON.parse(named.stdout)).toMatchObject({ agent: 'mine' });
  expect(found.stdout).toContain('begun by codex from a terminal');
  expect(found.stderr).toMatch(/^[ -~\n]* is working\n[ -~\n]*$/);
});

test('the version is the same however it is asked for', async () => {
  const user = machine();
  expect((await gang8(user, ['--version'])).stdout).toBe(`${version}\n`);
  expect(await gang8Json(user, '--version')).toMatchObject({ exit: 0, version });
});
