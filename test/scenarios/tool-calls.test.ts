// Seats that call tools: what the coordinator does with their calls, whatever the provider.
import { describe, expect, test } from 'vitest';
import { gang } from '../support/gang.ts';
import { machine } from '../support/machine.ts';
import { nativeTransport } from '../support/native/in-process.ts';
import { REQUEST, Scenario } from '../support/native/scenario.ts';
import { artifact, edit, skill } from '../support/script.ts';
import { PIXEL } from '../support/seat-pool.ts';

const PASSES = { calls: [['submit_verdict', { verdict: 'PASS' }]] };
const call = (name: string, args: object | string) => ({ calls: [[name, args]] });
const DONE = { text: 'Done.' };

/** Each role says its lines in order, and then its last again. */
function calling(script, options = {}) {
  const lines = { reviewer: [PASSES], ...script };
  const said = {};
  const { transport, ...seen } = nativeTransport(({ request }) => {
    const { role } = request;
    said[role] = (said[role] ?? 0) + 1;
    const line = lines[role][Math.min(said[role], lines[role].length) - 1];
    return typeof line === 'function' ? line(request) : line;
  });
  const made = gang({ script: {}, host: { transports: { command: transport } }, ...options });
  const of = (role: string) => seen.requests.filter((request) => request.role === role);
  const results = (role = 'lead') =>
    of(role)
      .at(-1)
      .messages.flatMap(({ results = [] }) => results);
  return { ...made, ...seen, of, results };
}

test('the shared scenario passes, and each request begins with all of the one before', async () => {
  const [scenario, on] = [new Scenario(), machine()];
  const { transport, requests, released } = nativeTransport(scenario.model);
  const { ask, approve } = gang({ script: {}, on, host: { transports: { command: transport } } });
  scenario.prepare(on, { kind: 'command', command: ['node'] });
  expect(await ask(REQUEST)).toMatchObject({ exit: 0, warnings: [] });
  await approve();
  scenario.expectDone(on, false);
  for (const { after, system, tools, messages } of requests.filter((request) => request.after)) {
    const before = requests.find(({ key }) => key === after);
    expect([system, tools, messages.slice(0, -2)]).toEqual([before.system, before.tools, before.messages]);
    expect(messages.at(-2).native).toEqual({ signature: `signed ${requests.indexOf(before) + 1}` });
    expect(messages.at(-1).results?.map(({ id }) => id)).toEqual(messages.at(-2).calls?.map(({ id }) => id));
  }
  const ended = requests.filter(({ role }) => role !== 'lead').map(({ key }) => key);
  expect(released).toEqual(expect.arrayContaining([...ended, undefined]));
});

test('a follow-up sends every earlier turn as it came, with the same tools', async () => {
  const lead = [call('read_file', { path: 'a.txt' }), DONE];
  const { ask, of } = calling({ lead }, { files: { 'a.txt': 'a\n' } });
  await ask('More.', { continues: (await ask()).run });
  const [, before, after] = of('lead');
  expect([after.system, after.tools, after.messages.slice(0, -2)]).toEqual([
    before.system,
    before.tools,
    before.messages,
  ]);
  expect(after.messages.slice(-2)).toMatchObject([{ native: { signature: 'signed 2' } }, { role: 'user' }]);
});

describe('edit_file', () => {
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  test.each([
    ['inside a line', 'a = f(1, 2);\n', ['1, 2', '3'], 'a = f(3);\n'],
    ['across CRLF lines', 'one\r\ntwo\r\nthree', ['ne\ntw', 'ff\nand\nt'], 'off\r\nand\r\nto\r\nthree'],
    ['with mixed line ends', 'a\r\nb\nc\r\n', ['b', 'x'], 'a\r\nx\nc\r\n'],
    ['a whole line away', 'a\nb\nc\n', ['b\n', ''], 'a\nc\n'],
    ['the last line away', 'a\nb\n', ['b\n', ''], 'a\n'],
    ['two lines into one', 'a\nb\n', ['a\n', 'a '], 'a b\n'],
    ['with no final newline', 'a\nb', ['b', 'b\nc'], 'a\nb\nc'],
    ['with a dollar sign', 'a\n', ['a', "$& $'"], "$& $'\n"],
    ['everywhere', 'a a\nb\r\na\n', ['a', 'aa', true], 'aa aa\nb\r\naa\n'],
    ['under another indent', '\tif a:\n\t\tb\n', ['if a:\n    b', 'if a:\n    c'], '\tif a:\n\t\tc\n'],
    ['after a byte order mark', '\xef\xbb\xbfa\n', ['a', 'b'], '\xef\xbb\xbfb\n'],
    ['in Latin-1', '# coding: latin-1\ncaf\xe9\n', ['caf', 'th'], '# coding: latin-1\nth\xe9\n'],
  ])('%s', async (_name, before, [old_string, new_string, replace_all], after) => {
    const lead = [call('edit_file', { path: 'a.txt', old_string, new_string, replace_all }), DONE];
    const { ask, approve, machine } = calling({ lead }, { files: { 'a.txt': latin1(before) } });
    await ask();
    await approve();
    expect(machine.files('latin1')).toEqual({ 'a.txt': after });
  });

  test.each([
    [{ old_string: 'aa', new_string: 'b' }, 'several places (lines 1, 1)'],
    [{ old_string: 'two', new_string: 'b' }, 'several places (lines 2, 3)'],
    [{ old_string: 'four', new_string: 'b' }, 'matches nowhere'],
    [{ old_string: '', new_string: 'b' }, 'may not be empty'],
    [{ old_string: 'aaa' }, 'It needs path, old_string, new_string'],
    [{ old_string: 'aaa', new_string: '// ... rest unchanged' }, 'placeholder'],
    [{ path: '../a.txt', old_string: 'aaa', new_string: 'b' }, 'Nothing was done'],
  ])('%j is refused', async (args, reason) => {
    const lead = [call('edit_file', { path: 'a.txt', ...args }), { text: 'I could not.' }];
    const { ask, results } = calling({ lead }, { files: { 'a.txt': 'aaa\ntwo\ntwo more\n' } });
    expect((await ask()).files).toEqual([]);
    expect(results()).toMatchObject([{ ok: false, text: expect.stringContaining(reason) }]);
  });

  test('puts a masked value back, which no result shows', async () => {
    const moved = ({ messages }) => {
      const [name] = /MASKED_SECRET_\w+/.exec(messages.at(-1).results[0].text);
      return call('edit_file', { path: 'a.py', old_string: `"${name}"`, new_string: `str("${name}")` });
    };
    const files = { 'a.py': 'PASSWORD = "plum7tractor"\n' };
    const { ask, approve, machine, of } = calling(
      { lead: [call('read_file', { path: 'a.py' }), moved, DONE] },
      { files },
    );
    await ask();
    await approve();
    expect(machine.files()).toEqual({ 'a.py': 'PASSWORD = str("plum7tractor")\n' });
    expect(JSON.stringify(of('lead'))).not.toContain('plum7tractor');
    expect(of('lead')[0].system).toContain('MASKED_SECRET_');
  });
});

describe('every call gets its own result', () => {
  test.each(['{"path": "a.txt", "content": "half of a fi', "{'path': 'a.txt', 'content': ''}", '["a.txt"]'])(
    'the arguments %s are not repaired',
    async (args) => {
      const { ask, results } = calling({ lead: [call('write_file', args), { text: 'I could not.' }] });
      expect((await ask()).files).toEqual([]);
      expect(results()).toMatchObject([{ ok: false, text: expect.stringContaining('Nothing was done') }]);
    },
  );

  test('a failed edit stops a command after it, and not another edit', async () => {
    const calls = [
      ['write_file', { path: 'unseen.txt', content: 'new\n' }],
      ['rename_file', { path: 'a.txt', to: 'b.txt' }],
      ['delete_file', { path: 'c.txt' }],
      ['shell', { command: 'true' }],
      ['frobnicate', {}],
      ['list_dir', ''],
    ];
    const files = { 'unseen.txt': 'old words\n', 'a.txt': 'a\n', 'c.txt': 'c\n' };
    const { ask, results } = calling({ lead: [{ calls }, DONE] }, { files });
    expect((await ask()).files.map(({ change }) => change)).toEqual(['rename', 'delete']);
    expect(results().map(({ ok }) => ok)).toEqual([false, true, true, false, false, true]);
    expect(results()[0].text).toContain('old words');
  });

  test('past the limit for a turn too', async () => {
    const calls = Array.from({ length: 101 }, (_, n) => ['write_file', { path: `${n}.txt`, content: 'a\n' }]);
    const { ask, results } = calling({ lead: [{ calls }, DONE] });
    expect((await ask()).files).toHaveLength(100);
    expect(results().at(100)).toMatchObject({ ok: false });
  });

  test.each([true, false])('a picture goes with it if vision is %s', async (vision) => {
    const options = { files: { 'a.png': PIXEL.bytes }, seats: { a: { vision }, b: {} } };
    const { ask, results } = calling({ lead: [call('read_file', { path: 'a.png' }), DONE] }, options);
    await ask();
    expect(results()[0].images).toEqual(vision ? [PIXEL] : []);
  });
});

test('once a seat has called a tool, its words are only words', async () => {
  const text = 'The routes are:\nDELETE: a.txt\nBUILD: passing';
  const { ask } = calling({ lead: [call('list_dir', {}), { text }] }, { files: { 'a.txt': 'a\n' } });
  expect(await ask()).toMatchObject({ status: 'answered', answer: text });
});

test.each(['empty', 'cut_off'])('a reply that is %s after a call is asked for again, once', async (fail) => {
  const lead = [call('write_file', { path: 'a.txt', content: 'a\n' }), { fail }, DONE];
  const { ask, of } = calling({ lead });
  expect(await ask()).toMatchObject({ exit: 0, authors: ['a'], files: [{ path: 'a.txt' }] });
  expect(of('lead')[2].messages.map(({ role, results }) => results?.length ?? role)).toEqual([
    'user',
    'assistant',
    1,
    'assistant',
    'user',
  ]);
});

test('an author that stays silent after its changes still has them checked and offered', async () => {
  const { ask } = calling({
    lead: [call('write_file', { path: 'a.txt', content: 'a\n' }), { fail: 'empty' }],
  });
  expect(await ask()).toMatchObject({
    exit: 0,
    authors: ['a'],
    answer: expect.stringContaining('no account'),
  });
});

test('a server that ignores tools, and writes the grammar, still works', async () => {
  const lead = [{ text: skill('read_file', { path: 'a.txt' }) }, { text: edit('a.txt', 'a', 'b') }];
  const { ask } = calling(
    { lead, reviewer: [{ text: '{"verdict": "PASS"}' }] },
    { files: { 'a.txt': 'a\n' } },
  );
  expect(await ask()).toMatchObject({ exit: 0, files: [{ path: 'a.txt' }] });
});

describe('decisions', () => {
  test('a verdict beside other calls is not taken, and an unreadable one goes back as its result', async () => {
    const reviewer = [
      { calls: [['list_dir', {}], ...PASSES.calls] },
      call('submit_verdict', { verdict: 'MAYBE' }),
      PASSES,
    ];
    const { ask, results } = calling({ lead: [DONE], reviewer });
    expect((await ask()).check.outcome).toBe('passed');
    expect(results('reviewer').map(({ ok }) => ok)).toEqual([true, false, false]);
  });

  test('a cut verdict is never a pass', async () => {
    const { ask } = calling({
      lead: [DONE],
      reviewer: [call('submit_verdict', '{"verdict": "PASS", "findings": [')],
    });
    expect((await ask()).check.outcome).toBe('unchecked');
  });

  test('a reviewer is offered nothing that writes', async () => {
    const { ask, of } = calling({ lead: [DONE] });
    await ask();
    const others = of('reviewer')[0].tools.filter(({ readOnly }) => !readOnly);
    expect(others.map(({ name }) => name)).toEqual(['web_fetch', 'submit_verdict']);
  });

  test('a plan and a ballot', async () => {
    const writes = ({ messages, seat, package: id }) =>
      messages.length > 1 ? DONE : call('write_file', { path: 'a.txt', content: `${seat} ${id}\n` });
    const packages = [{ id: 'one', title: 'One', owner: 'a', task: 'Write.', outputs: ['a.txt'] }];
    const { goal, ask } = calling(
      {
        architect: [call('submit_plan', { packages })],
        author: [writes],
        judge: [call('submit_ballot', { ranking: ['A', 'B'], reason: 'Better.' })],
      },
      { seats: ['a', 'b', 'c'] },
    );
    expect(await goal()).toMatchObject({ exit: 0, files: [{ path: 'a.txt' }] });
    expect(await ask('Write.', { mode: 'best-of-n', options: { candidates: 2 } })).toMatchObject({ exit: 0 });
  });
});

test("another model gets the text, the calls and the results, and not the first one's reasoning", async () => {
  const lead = [call('list_dir', {}), { fail: 'model' }, DONE];
  const { ask, of } = calling({ lead }, { seats: { a: { model: 'one', fallback: ['two'] }, b: {} } });
  await ask();
  const [, [, own], [, carried, { results }]] = of('lead').map(({ messages }) => messages);
  expect([own.native, carried.native]).toEqual([{ signature: 'signed 1' }, undefined]);
  expect(carried.calls).toEqual([{ ...own.calls[0], id: expect.stringMatching(/^[a-z0-9]{9}$/) }]);
  expect(results[0].id).toBe(carried.calls[0].id);
});

describe('a seat that refuses tools', () => {
  test.each([0, 1])('after %i turns goes on in text, and the roster says so', async (turns) => {
    const first = [call('write_file', { path: 'a.txt', content: 'a\n' })].slice(0, turns);
    const lead = [...first, { fail: 'tools' }, { text: artifact('b.txt', 'b\n') }];
    const { ask, of, app } = calling({ lead });
    const { exit, files, warnings } = await ask();
    expect([exit, files.length, warnings]).toEqual([
      0,
      turns + 1,
      [expect.stringContaining('in place of tools')],
    ]);
    expect(of('lead').at(-1)).toMatchObject({
      tools: undefined,
      system: expect.stringContaining('END ARTIFACT'),
    });
    const { seats } = await app.call('seat.list', {});
    expect(seats.map(({ tools, toolsRefused }) => [tools, toolsRefused])).toEqual([
      ['text', 'scripted tools.'],
      ['native', undefined],
    ]);
    await ask();
    expect(of('lead').filter(({ tools }) => tools)).toHaveLength(turns + 1);
  });

  test('is never offered them with `tools: text`', async () => {
    const { ask, of } = calling({ lead: [DONE] }, { seats: { a: { tools: 'text' }, b: {} } });
    await ask();
    expect([of('lead')[0].tools, of('reviewer')[0].tools.length > 0]).toEqual([undefined, true]);
  });
});
