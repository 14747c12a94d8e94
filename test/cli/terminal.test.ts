// The CLI in a real pseudo-terminal, which util-linux's `script` provides.

import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BITES, found, ownSlip, REPAIR } from '../evidence/receipt/work.ts';
import { CLI, gang8Json, withSeats } from '../support/cli.ts';
import { type Machine, machine } from '../support/machine.ts';
import { repository } from '../support/repository.ts';
import { artifact, edit, held, ownFile, PASS, plan, skill } from '../support/script.ts';
import { modelServer, refuse } from '../support/stand-ins/model-server.ts';
import { installSubscription } from '../support/stand-ins/subscription.ts';
import { tools } from '../support/tools.ts';

const ESC = '\u001b';

function atTerminal(user: Machine, words: string, env = {}) {
  const child = execa('script', ['-qefc', `exec node '${CLI}' ${words}`, '/dev/null'], {
    cwd: user.project,
    env: { ...user.install('script').env, SHELL: '/bin/sh', TERM: 'xterm', ...env },
    extendEnv: false,
    reject: false,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    raw += text;
  });
  /** What is left on the screen, once each block that was drawn over has gone. */
  const screen = () => {
    const lines: string[] = [];
    for (const [at, part] of raw.split(new RegExp(`${ESC}\\[(\\d+)A${ESC}\\[J`)).entries()) {
      if (at % 2 === 1) lines.length -= Number(part) + 1;
      else lines.push(...stripVTControlCharacters(part).replaceAll('\r', '').split('\n'));
    }
    return lines.join('\n');
  };
  return {
    raw: () => raw,
    screen,
    shows: (pattern: RegExp) => expect.poll(screen).toMatch(pattern),
    type: (keys: string) => child.stdin.write(keys),
    exit: async () => (await child).exitCode,
  };
}

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('a goal shows each seat and package live, and Ctrl+C pauses it', async () => {
    const user = machine();
    await withSeats(user, {
      architect: plan({ api: { owner: 'b' }, docs: { owner: 'a', after: ['api'] } }),
      author: held(ownFile),
    });
    const terminal = atTerminal(user, 'goal build');
    await terminal.shows(
      /a is idle\n {2}b is writing api .*\n.*0 of 2 done\n +api +writing +b\n +docs +waiting +a\n> Type to steer.*\n$/,
    );
    terminal.type('\u0003');
    expect(await terminal.exit()).toBe(1);
    expect(terminal.screen()).toMatch(/a planned api \(b\) and docs \(a\)\nPaused .*\nThe run was stopped/);
  });

  test('with no seat, a request waits while a server is added, and outlasts a wrong address', async () => {
    const replies = [undefined, 'ready', 'Four.'];
    const server = await modelServer(
      (_request, response) => replies.shift() ?? refuse(response, 400, 'Not loaded'),
      { '/v1/models': { data: [{ id: 'tiny' }] } },
    );
    const terminal = atTerminal(machine(), 'ask two and two');
    const answer = async (prompt: RegExp, keys: string) => {
      await terminal.shows(prompt);
      terminal.type(`${keys}\r`);
    };
    await answer(
      /^No model is set up yet.*\n {2}1 {2}Claude Code[\s\S]*8 {2}Another server.*\n.*stop: $/,
      '8',
    );
    await answer(/address, such as .*: $/, 'nowhere');
    await answer(/not the settings of a seat[\s\S]*stop: $/, '8');
    await answer(/address, such as .*: $/, `${server.url}/v1`);
    await answer(/1 {2}tiny\nWhich model.*: $/, '1');
    await answer(/tiny did not answer.*Not loaded[\s\S]*1 {2}Try tiny again[\s\S]*stop: $/, '1');
    expect(await terminal.exit()).toBe(5);
    expect(terminal.screen()).toMatch(/tiny works.*Four\./s);
    expect(server.requests.at(-1).text).toContain('two and two');
  });

  test('a subscription is logged in and given a checker; with no seat there is the demonstration', async () => {
    const user = machine();
    const subscription = installSubscription(user);
    const trial = atTerminal(user, 'ask hello');
    await trial.shows(/stop: $/);
    trial.type('d\r');
    await trial.shows(/Demonstration[\s\S]*Deliver 3 files/);

    const terminal = atTerminal(user, 'ask hello');
    await terminal.shows(/1 {2}claude: claude is not logged in[\s\S]*stop: $/);
    terminal.type('1\r');
    await terminal.shows(/run: claude auth login\n.*: $/);
    subscription.logIn();
    terminal.type('\r');
    await terminal.shows(/Only claude is ready[\s\S]*unchecked: $/);
    terminal.type('y\r');
    expect(await terminal.exit()).toBe(0);
    expect(terminal.screen()).toMatch(/An answer on the plan.*claude-checker is of the same family/s);
  });

  test('a change is shown in colour, sent back, and approved in place', async () => {
    const user = machine();
    const cast = await withSeats(user, {
      lead: [artifact('a.txt', 'first\n'), artifact('a.txt', 'second\n')],
    });
    const terminal = atTerminal(user, 'ask write');
    await terminal.shows(/\+first\n\nDeliver 1 file\?\n\[a\]pprove, \[r\]equest changes.*: $/);
    expect(terminal.raw()).toContain(`${ESC}[32m+first`);
    terminal.type('r\r');
    await terminal.shows(/What should change\? $/);
    terminal.type('say second\r');
    await terminal.shows(/\+second\n[\s\S]*later: $/);
    expect(cast.heard[2].prompt).toContain('say second');
    expect(user.files()).toEqual({});
    terminal.type('a\r');
    expect(await terminal.exit()).toBe(0);
    expect(user.files()).toEqual({ 'a.txt': 'second\n' });
  });

  test('hunks are picked, a version is compared and restored, and the rest is committed with an edited message', async () => {
    const { user, git } = repository({ 'a.txt': 'one\ntwo\nthree\n' });
    git('config', 'user.name', 'Pat');
    git('config', 'user.email', 'pat@example.invalid');
    git('config', 'core.editor', 'sed -i s/rows/row/');
    await withSeats(user, {
      lead: edit('a.txt', 'one', 'ONE') + edit('a.txt', 'three', 'THREE') + artifact('b.txt', 'b\n'),
    });
    const terminal = atTerminal(user, 'ask "Make the rows louder."');
    const answer = async (question: RegExp, keys: string) => {
      await terminal.shows(question);
      terminal.type(`${keys}\r`);
    };
    await answer(/\[p\]ick parts.*later: $/, 'p');
    await answer(/-one\n\+ONE\n two\n\(1\/3\) Keep hunk 1 of 2 in a\.txt .*\? $/, 'y');
    await answer(/\(2\/3\).*\? $/, 'k');
    await answer(/\(1\/3\).*\? $/, 'n');
    await answer(/\(2\/3\).*\? $/, 'y');
    await answer(/\+b\n\(3\/3\) Keep add b\.txt .*\? $/, 'n');
    await answer(/No reviewer read this exact selection.*\[n\]ew since version 1.*later: $/s, 'n');
    await answer(/From version 1 to version 2:.*-ONE\n\+one.*later: $/s, 'v');
    await answer(/1 +last read +2 .*\n2 +current +1 .*\n.*none: $/, '1');
    await answer(/you restored.*Deliver 2 files.*later: $/s, 'v');
    await answer(/1 +current .*\n.*\n.*none: $/, '2');
    await answer(/you restored[^?]*Deliver 1 file\?.*\n.*later: $/, 'm');
    await answer(/ {4}make the rows louder\n\nCommit 1 file on main\?\n.*: $/, 'e');
    await answer(/ {4}make the row louder\n\n.*\n.*: $/, '');
    expect(await terminal.exit()).toBe(0);
    expect(terminal.screen()).toMatch(/Committed \w{8} on main: make the row louder/);
    expect([git('show', 'HEAD:a.txt'), git('status', '--porcelain')]).toEqual(['one\ntwo\nTHREE\n', '']);
  });

  test.runIf(tools.bubblewrap)(
    'a review asks about commands too, and the test of its fix is kept with one key',
    async () => {
      const user = ownSlip().install('npm');
      user.link(tools.bubblewrap);
      await withSeats(user, { 'a/reviewer': [found(BITES), PASS], lead: REPAIR });
      const review = atTerminal(user, 'review');
      await review.shows(/each time: $/);
      review.type('y\n');
      await review.exit();
      expect(review.screen()).toMatch(/Findings: 1 confirmed\..*gang8 fix \w+ 1\n/s);
      const fix = atTerminal(user, 'fix latest 1');
      await fix.shows(/\[k\]eep the test of finding 1.*later: $/);
      fix.type('k\n');
      await fix.shows(/You kept proof\.test\.mjs, which a wrote\..*Deliver 2 files/s);
    },
  );

  test.runIf(tools.bubblewrap).each([
    ['y', /Answered/],
    ['n', /allow all \[s\]andboxed commands in this project.*later: $/],
  ])("a project's first run asks about sandboxed commands, and %s is remembered", async (typed, then) => {
    const user = machine();
    user.link(tools.bubblewrap);
    const echo = skill('run_tests', { command: 'echo one' });
    await withSeats(user, { lead: ['Hello.', echo, 'Done.'] });
    const stopped = atTerminal(user, 'ask hello');
    await stopped.shows(/each time: $/);
    stopped.type('\u0003');
    expect(await stopped.exit()).toBe(1);

    const first = atTerminal(user, 'ask hello');
    await first.shows(/Allow all sandboxed commands in this project\?[\s\S]*masked[\s\S]*each time: $/);
    first.type(`${typed}\r`);
    expect(await first.exit()).toBe(0);
    const second = atTerminal(user, 'ask echo');
    await second.shows(then);
    if (typed === 'n') second.type('s\r');
    expect(await second.exit()).toBe(0);
    expect(second.screen()).toContain('a $ echo one (exited with 0)');
  });

  test('what was typed before a change was shown does not approve it', async () => {
    const user = machine();
    const lead = held(artifact('a.txt', 'a\n'));
    await withSeats(user, { lead });
    const terminal = atTerminal(user, 'ask write');
    await terminal.shows(/a is working/);
    terminal.type('yes');
    await terminal.shows(/> yes/);
    lead.release();
    await terminal.shows(/Your reply.*: yes$/);
    terminal.type('\u0015\r');
    await terminal.shows(/later: $/);
    terminal.type('\r');
    expect(await terminal.exit()).toBe(0);
    expect(user.files()).toEqual({});
  });

  test.runIf(tools.bubblewrap)(
    'steps and live output are shown, and typing or another process steers',
    async () => {
      const user = machine({ 'a.txt': 'one\n' });
      user.link(tools.bubblewrap);
      const verdict = held(PASS);
      const waiting = `node -e "console.log('tick', 6 * 7); setInterval(() => fs.existsSync('a.txt') || process.exit(3), 20)" & sleep 2; mv a.txt b.txt; wait $!`;
      const last = held(skill('list_dir', {}));
      const lead = [
        edit('a.txt', 'one', 'two') + skill('shell', { command: waiting }),
        last,
        'It is **done**.',
      ];
      const cast = await withSeats(user, { lead, reviewer: verdict });
      const terminal = atTerminal(user, 'ask --allow-sandboxed go');
      await terminal.shows(
        /a edited a\.txt \(\+1 −1\)\n.*turn 1 · \d+% of the window · 1 call.*\n.*\n {2}a \$ node.*\n {4}tick 42\n/,
      );
      await terminal.shows(/a \$ node.*\(exited with 3\)/s);
      terminal.type('/diff\rkeep it short\r');
      await terminal.shows(/\+two\n.*You: keep it short\n/s);
      expect(await gang8Json(user, 'steer', 'latest', 'and plain')).toMatchObject({
        status: 'running',
        exit: 0,
      });
      last.release();
      await terminal.shows(/Not yet checked:\nIt is done\.\n.*b is reviewing/s);
      verdict.release();
      await terminal.shows(/later: $/);
      expect(terminal.screen().match(/It is done/g)).toHaveLength(1);
      for (const role of ['lead', 'reviewer'])
        expect(cast.prompts(role).at(-1)).toMatch(/keep it short.*and plain/s);
    },
  );

  test('ask with no text holds a conversation, and reply goes on with it later', async () => {
    const user = machine();
    const cast = await withSeats(user, { lead: ['Five.', 'Ten.', 'Twenty.'] });
    const terminal = atTerminal(user, 'ask');
    for (const [shown, typed] of [
      [/^\s*You.*: $/, 'how many?\r'],
      [/Five.*You.*: $/s, 'twice that?\r'],
      [/Ten.*You.*: $/s, '\r'],
    ]) {
      await terminal.shows(shown);
      terminal.type(typed);
    }
    expect(await terminal.exit()).toBe(0);
    expect(await gang8Json(user, 'reply', 'latest', 'again')).toMatchObject({ answer: 'Twenty.', exit: 0 });
    const [, second, third] = cast.prompts('lead');
    expect(third.slice(0, second.length - 200)).toBe(second.slice(0, -200));
  });

  test('a paste is one message wherever it is typed, and a sentence in place of a choice begins a reply', async () => {
    const user = machine();
    const [first, second] = [held(skill('list_dir', {})), held(artifact('a.txt', 'first\n'))];
    const cast = await withSeats(user, { lead: [first, second, artifact('a.txt', 'second\n')] });
    const terminal = atTerminal(user, 'ask');
    const paste = (...lines) => terminal.type(`${ESC}[200~${lines.join('\r')}${ESC}[201~`);
    await terminal.shows(/You.*: $/);
    paste('It fails:', '', '  at a.js');
    terminal.type(' Why?\r');
    await terminal.shows(/a is working/);
    expect(terminal.raw()).toContain(`${ESC}[?2004h`);
    paste('Use', 'cents');
    terminal.type('\r');
    await terminal.shows(/You: Use/);
    first.release();
    paste('Half', 'said');
    await terminal.shows(/> Half↵said/);
    await expect.poll(() => cast.prompts('lead')).toHaveLength(2);
    second.release();
    await terminal.shows(/Your reply.*: Half\nsaid$/);
    terminal.type('\r');
    await terminal.shows(/\+second\n[\s\S]*later: $/);
    terminal.type('Say It Louder\r');
    await terminal.shows(/What should change\? Say It Louder$/);
    expect(cast.prompts('lead')).toHaveLength(3);
    terminal.type('\r');
    await terminal.shows(/changed nothing[\s\S]*later: $/);
    terminal.type('d\r');
    await terminal.shows(/Denied.*You.*: $/s);
    terminal.type('\r');
    await terminal.exit();
    for (const words of ['It fails:\n\n  at a.js Why?', 'Use\ncents', 'Half\nsaid', 'Say It Louder'])
      expect(cast.prompts('lead').at(-1)).toContain(words);
    expect(terminal.raw().split(`${ESC}[?2004`).at(-1)).toMatch(/^l/);
  });

  test('Ctrl+C at a question decides nothing, and ends its line', async () => {
    const user = machine();
    await withSeats(user, { lead: artifact('a.txt', 'a\n') });
    const terminal = atTerminal(user, 'ask write');
    await terminal.shows(/later: $/);
    terminal.type('\u0003');
    expect(await terminal.exit()).toBe(0);
    expect(terminal.screen()).toContain('later: \nWaiting for your approval');
  });

  test('a card is broken between words, but never in its command', async () => {
    const user = machine();
    const command = `echo${' word'.repeat(30)}`;
    await withSeats(user, { lead: skill('run_tests', { command }) });
    const { shows, screen } = atTerminal(user, 'ask "Try it."');
    await shows(/\[a\]pprove once/);
    expect(screen()).toContain(`Command  ${command}\n`);
    expect(screen()).toMatch(/\n {2}Reach {4}.{1,69}\n {11}\S/);
  });

  test('NO_COLOR takes all colour away, and Enter leaves the decision for later', async () => {
    const user = machine();
    await withSeats(user, { lead: `Use **this** \`file\`.\n${artifact('a.txt', 'a\n')}` }, { ids: ['a'] });
    const terminal = atTerminal(user, 'ask write', { NO_COLOR: '1' });
    await terminal.shows(/Use \*\*this\*\* `file`[\s\S]*Deliver 1 file\? {2}UNCHECKED\n.*later: $/);
    terminal.type('\r');
    expect(await terminal.exit()).toBe(5);
    expect(terminal.raw()).not.toMatch(new RegExp(`${ESC}\\[[\\d;]*m`));
    expect(await gang8Json(user, 'show', 'latest')).toMatchObject({ status: 'awaiting_approval' });
  });

  test("an answer is rendered as Markdown, and none of a seat's text is lost or acts", async () => {
    const user = machine();
    const literal = `__init__.py src/**/*.ts C:\\x\\*.y [a](http://b) &#27; <i>c</i>`;
    const lead = `# Title\n\n**Bold** \`code\`\n${literal}\n\n[unused]: kept\n\n* one\n  1. two\n\n|a|b|\n|-|-|\n|1|22|\n\n|c|\n|-|\n|3|extra|\n\n\`\`\`js\nx${ESC}[2J\n\`\`\``;
    await withSeats(user, { lead }, { ids: ['a'] });
    const terminal = atTerminal(user, 'ask why');
    await terminal.exit();
    expect(terminal.screen()).toContain(
      `Title\n\nBold code\n${literal}\n\n[unused]: kept\n\n- one\n  1. two\n\na  b\n─  ──\n1  22\n\n|c|\n|-|\n|3|extra|\n\njs\n    x\\u{1b}[2J\n`,
    );
    expect(terminal.raw()).toContain(`${ESC}[1mBold`);
  });
});
