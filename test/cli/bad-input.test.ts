import { expect, test } from 'vitest';
import { gang8, gang8Json } from '../support/cli.ts';
import { machine } from '../support/machine.ts';

const NO_SEAT = 'seats:\n  a: { kind: command, command: [no-such-program] }\n';

test.each([
  [['ask', '  '], '', 2, 'The request is empty'],
  [['ask'], '', 2, 'The request is empty'],
  [['goal'], '', 2, "Missing required argument 'text'"],
  [['frobnicate'], '', 2, 'Unknown command'],
  [['ask', '--mode', 'psychic', 'hi'], '', 2, 'no mode named "psychic"'],
  [['ask', '--calls', 'lots', 'hi'], '', 2, 'whole number'],
  [['ask', '--seats', 'ghost', 'hi'], NO_SEAT, 2, 'no seat named "ghost"'],
  [['show', '../..'], '', 2, 'no run "../.."'],
  [['ask', 'hi'], NO_SEAT, 3, 'no-such-program was not found'],
  [
    ['ask', 'hi'],
    `${NO_SEAT}  b: { kind: command, command: [no-such-program] }\n`,
    3,
    '- a, b: no-such-program',
  ],
  [['ask', 'hi'], 'seats: {}', 3, 'No seat can answer'],
  [['ask', 'hi', '--config', 'nowhere.yaml'], '', 6, 'nowhere.yaml does not exist'],
  [['ask', 'hi'], 'limits:\n  calls: many\n', 6, 'config.yaml:2: limits.calls: expected number'],
  [['seats'], 'roles: {}\nseats:\n  a:\n    kind: clod\n', 6, 'config.yaml:4: seats.a.kind: expected'],
  [
    ['seats'],
    'seats:\n  a:\n    kind: claude\n    modle: x\n',
    6,
    'config.yaml:4: seats.a.modle: unknown key',
  ],
  [['seats'], 'seats:\n  a: { kind: command }\n', 6, 'config.yaml:2: seats.a.command: this key is required'],
  [['seats'], `${NO_SEAT}roles:\n  lead: b\n`, 6, 'config.yaml:4: roles.lead: there is no seat named b'],
  [['seats'], 'limits: {}\nlimits: {}\n', 6, 'config.yaml:2:'],
])('gang8 %j with the config %j exits %i', async (args, config, exit, message) => {
  const user = machine({ 'a.txt': 'a\n' }).configure(config);
  const [json, text] = await Promise.all([gang8Json(user, ...args), gang8(user, args)]);
  expect(json).toMatchObject({
    exit,
    schema_version: 1,
    error: { message: expect.stringContaining(message), hint: expect.stringMatching(/\w/) },
  });
  expect(text).toMatchObject({
    exitCode: exit,
    stdout: '',
    stderr: `${json.error.message}\n${json.error.hint}\n`,
  });
  expect(user.files()).toEqual({ 'a.txt': 'a\n' });
});

test('text that begins with a dash is told how to get through', async () => {
  const [user, text] = [machine(), '- fix the cache'];
  expect((await gang8Json(user, 'ask', text)).error.hint).toContain('after "--"');
  expect((await gang8Json(user, 'ask', '--sets', 'a', 'Hi')).error.hint).toContain('--help');
  const { stdout } = await gang8(user, ['ask', '--json', '--backend', 'mock', '--', text]);
  expect(JSON.parse(stdout).prompt).toBe(text);
});
