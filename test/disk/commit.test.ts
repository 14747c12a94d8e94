// Committing a delivery, with real git.
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT } from '../../src/app/host.ts';
import { gang8, gang8Json, withSeats } from '../support/cli.ts';
import { gang } from '../support/gang.ts';
import { repository } from '../support/repository.ts';
import { artifact, edit } from '../support/script.ts';

const run = 'latest';
const ROWS = 'one\ntwo\nthree\nfour\nfive\n';
const SHOUT = edit('a.txt', 'three', 'THREE');
const SHOUTED = ROWS.replace('three', 'THREE');

function project(files = { 'a.txt': ROWS, 'b.txt': 'b\n' }) {
  const made = repository(files ?? undefined);
  const { user, git } = made;
  writeFileSync(join(user.home, '.gitconfig'), '[user]\nname = Pat\nemail = pat@example.invalid\n');
  return {
    ...made,
    hook: (name, script, folder = '.git/hooks') => {
      mkdirSync(join(user.project, folder), { recursive: true });
      writeFileSync(join(user.project, folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    },
    status: () => git('status', '--porcelain'),
    committed: () => git('show', '--format=', '--name-status', '-M').trim().replaceAll('\t', ' '),
    async offer(lead = SHOUT, host = {}) {
      const seats = gang({ on: user, host, script: { lead } });
      await seats.ask('Please make the middle row louder.');
      return {
        ...seats,
        commit: (commit = {}, only = undefined) => seats.act('run.approve', { run, commit, only }),
      };
    },
  };
}

describe.skipIf(process.platform === 'win32')('a commit', () => {
  test('holds the change alone; staged and unstaged work stays so, in the same file too', async () => {
    const { user, git, offer, status, committed } = project();
    user.write({ 'a.txt': ROWS.replace('one', 'staged'), 'b.txt': 'staged\n' });
    git('add', '.');
    user.write({
      'a.txt': ROWS.replace('one', 'staged').replace('five', 'unstaged'),
      'c.txt': 'untracked\n',
    });
    const before = status();
    const { commit, cast, act } = await offer();
    expect(await commit()).toMatchObject({
      exit: 0,
      commit: { status: 'made', branch: 'main', id: git('rev-parse', 'HEAD').trim() },
    });
    expect([committed(), status(), cast.calls.length]).toEqual(['M a.txt', before, 2]);
    expect(git('show', 'HEAD:a.txt')).toBe(SHOUTED);
    expect(git('show', ':a.txt')).toBe(SHOUTED.replace('one', 'staged'));
    expect(user.files()['a.txt']).toBe('staged\ntwo\nTHREE\nfour\nunstaged\n');
    expect(git('log', '-1', '--format=%an: %B').trim()).toBe('Pat: make the middle row louder');

    await expect(act('run.commit', { run })).rejects.toThrow('committed already');
    expect((await act('run.undo', { run })).warnings.join()).toContain("stays in git's history");
    expect([committed(), user.files()['a.txt']]).toEqual(['M a.txt', 'staged\ntwo\nthree\nfour\nunstaged\n']);
  });

  test('is not described by the account of a version that was revised or edited', async () => {
    const { git, offer } = project();
    git('commit', '--amend', '-m', 'add rows\n\nThere are five.');
    const { app, act } = await offer([
      `The row is now in capitals.\n${SHOUT}`,
      edit('a.txt', 'THREE', 'three!'),
    ]);
    const message = async () => (await app.call('run.prepareCommit', { run })).message;
    await act('run.say', { run, text: 'No capitals.' });
    expect(await message()).toBe('make the middle row louder');
    await act('run.restore', { run, version: 1 });
    expect(await message()).toContain('capitals');
    await act('run.amend', { run, edit: [{ path: 'a.txt', text: ROWS.replace('three', 'three?') }] });
    expect(await message()).toBe('make the middle row louder');
  });

  test('takes renames, deletions and executable bits, and with `only` just those named, on a new branch', async () => {
    const {
      user,
      git,
      offer,
      status,
      committed,
      commit: all,
    } = project({ 'a.txt': ROWS, 'b.txt': 'b\n', 'run.sh': 'true\n' });
    chmodSync(join(user.project, 'run.sh'), 0o755);
    all();
    const main = git('rev-parse', 'main');
    const { commit } = await offer(`${SHOUT}DELETE: b.txt\nRENAME: run.sh -> bin/gö [1].sh\n`);
    await commit({ branch: 'fix/it', message: '#12 Mine' }, ['b.txt', 'bin']);
    expect([committed(), status()]).toEqual(['D b.txt\nR100 run.sh "bin/g\\303\\266 [1].sh"', '']);
    expect(git('ls-tree', '-r', 'HEAD', 'bin')).toMatch(/^100755/);
    expect([git('log', '-1', '--format=%D %s').trim(), git('rev-parse', 'main')]).toEqual([
      'HEAD -> fix/it #12 Mine',
      main,
    ]);
  });

  const obstacles: [string, (made) => unknown, RegExp, object?][] = [
    [
      'work in the same line',
      ({ user, commit }) => [
        user.write({ 'a.txt': ROWS.replace('three', '3') }),
        commit(),
        user.write({ 'a.txt': ROWS }),
      ],
      /overlaps/,
    ],
    [
      'a file that git does not have',
      ({ git }) => [git('rm', '--cached', 'a.txt'), git('commit', '-m', 'x')],
      /a\.txt is not committed/,
    ],
    [
      'staged work in the same line',
      ({ user, git }) => [
        user.write({ 'a.txt': ROWS.replace('three', '3') }),
        git('add', '.'),
        user.write({ 'a.txt': ROWS }),
      ],
      /staged work of yours/,
    ],
    [
      'a merge',
      ({ git }) => [
        git('checkout', '-b', 'x'),
        git('commit', '--allow-empty', '-m', 'x'),
        git('checkout', 'main'),
        git('merge', '--no-ff', '--no-commit', 'x'),
      ],
      /A merge is in progress/,
    ],
    [
      'a rebase',
      ({ git }) => git('-c', 'sequence.editor=sed -i.old s/^pick/edit/', 'rebase', '-i', '--root'),
      /A rebase is in progress/,
    ],
    [
      'no identity',
      ({ user }) => writeFileSync(join(user.home, '.gitconfig'), '[user]\nuseConfigOnly = true\n'),
      /does not know who you are/,
    ],
    [
      'no repository',
      ({ user }) => rmSync(join(user.project, '.git'), { recursive: true }),
      /is in no git repository/,
    ],
    ['a branch that exists', ({ git }) => git('branch', 'x'), /a branch x already/, { branch: 'x' }],
    ['a branch below another', () => {}, /there can be no main\/x/, { branch: 'main/x' }],
    ['a bad name for a branch', () => {}, /not a valid name/, { branch: '-f' }],
  ];
  test.each(obstacles)('is refused before anything is written: %s', async (_name, arrange, cause, order) => {
    const made = project();
    arrange(made);
    const before = made.user.files()['a.txt'];
    const { commit, approve } = await made.offer();
    await expect(commit(order)).rejects.toThrow(new RegExp(`^Nothing was written.*${cause.source}`, 's'));
    expect(made.user.files()['a.txt']).toBe(before);
    expect(await approve()).toMatchObject({ status: 'delivered', exit: 0, commit: null });
  });

  test('never takes a file that git ignores', async () => {
    const { offer, user } = project({ 'a.txt': ROWS });
    const { commit } = await offer(artifact('local.txt', 'x\n'));
    user.write({ '.gitignore': 'local.txt\n' });
    await expect(commit()).rejects.toThrow('local.txt is ignored by git');
  });

  test('can be the first, be on no branch, or be made in a subfolder of a work tree', async () => {
    const unborn = project(null);
    await (await unborn.offer(artifact('a.txt', 'a\n'))).commit({ branch: 'first' });
    expect([unborn.committed(), unborn.status(), unborn.git('branch').trim()]).toEqual([
      'A a.txt',
      '',
      '* first',
    ]);

    const { user, git, gitIn, offer } = project({ 'pkg/a.txt': ROWS });
    git('worktree', 'add', '--detach', '../tree');
    const { commit } = await (await offer(SHOUT, { folder: join(user.folder, 'tree', 'pkg') })).commit();
    expect(commit.notes.join()).toContain('HEAD is detached');
    expect([gitIn('../tree')('show', 'HEAD:pkg/a.txt'), git('show', 'HEAD:pkg/a.txt')]).toEqual([
      SHOUTED,
      ROWS,
    ]);
  });

  test('goes into a submodule, and never into two repositories', async () => {
    const { addSubmodule, gitIn, offer, status } = project();
    addSubmodule('lib', { 'l.txt': 'l\n' });
    const { commit } = await offer(SHOUT + edit('lib/l.txt', 'l', 'L'));
    await expect(commit()).rejects.toThrow('2 repositories');
    await commit({}, ['lib']);
    expect([gitIn('lib')('show', 'HEAD:l.txt'), status()]).toEqual(['L\n', ' M lib\n']);
  });

  const crlf = (text) => text.replaceAll('\n', '\r\n');
  test.each([
    ['autocrlf', ROWS, ['core.autocrlf', 'true'], crlf(ROWS), SHOUTED],
    [
      'autocrlf, in a file committed with CRLF',
      crlf(ROWS),
      ['core.autocrlf', 'true'],
      crlf(ROWS),
      crlf(SHOUTED),
    ],
    [
      'a clean filter',
      ROWS,
      ['filter.f.clean', 'sed s/private/one/'],
      ROWS.replace('one', 'private'),
      SHOUTED,
    ],
  ])('stores a file as git would with %s', async (_name, old, setting, onDisk, stored) => {
    const { user, git, offer, status } = project({ 'a.txt': old, '.gitattributes': '* filter=f\n' });
    git('config', ...setting);
    user.write({ 'a.txt': onDisk });
    await (await offer()).commit();
    expect([git('show', 'HEAD:a.txt'), status()]).toEqual([stored, '']);
  });

  test("runs hooks in the person's environment; one may format the change, and cannot sweep their work in", async () => {
    const { user, git, hook, offer, status, committed } = project();
    git('config', 'core.hooksPath', '.git/own');
    user.env.MINE = 'mine';
    hook('pre-commit', 'echo formatted >> n.txt; git add -A', '.git/own');
    hook('commit-msg', 'echo "$MINE $(git config core.hooksPath)" >> "$1"', '.git/own');
    user.write({ 'a.txt': ROWS.replace('one', 'mine'), 'b.txt': 'mine\n', 'c.txt': 'mine\n' });
    const before = status();
    const { commit } = await (await offer(SHOUT + artifact('n.txt', 'new\n'))).commit({ message: 'Subject' });
    expect([committed(), status()]).toEqual(['M a.txt\nA n.txt', before]);
    expect([git('show', 'HEAD:a.txt'), git('show', 'HEAD:n.txt')]).toEqual([SHOUTED, 'new\nformatted\n']);
    expect(commit).toMatchObject({
      message: 'Subject\nmine .git/own',
      notes: [
        'A hook changed n.txt in the commit.',
        'A hook staged a.txt, b.txt and c.txt. That was kept out of the commit.',
      ],
    });
  });

  test('is signed as the config says, and a signature that fails leaves the delivery', async () => {
    const { user, git, hook, offer } = project();
    git('config', 'commit.gpgSign', 'true');
    git('config', 'gpg.program', join(user.project, '.git/hooks/signer'));
    const { commit, act } = await offer();
    expect(await commit()).toMatchObject({ status: 'delivered', exit: 1, commit: { status: 'failed' } });
    hook('signer', `sed d; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed`);
    expect(await act('run.commit', { run })).toMatchObject({ exit: 0 });
    expect(git('cat-file', 'commit', 'HEAD')).toContain('gpgsig signed');
  });

  test('is not made when the approval ends in a new offer, and needs the authority to decide', async () => {
    const { user, git, offer } = project();
    const { commit, app } = await offer();
    user.write({ 'a.txt': ROWS.replace('one', 'mine') });
    expect(await commit({ branch: 'x', message: 'Mine' })).toMatchObject({
      status: 'awaiting_approval',
      commit: null,
    });
    expect([git('rev-list', '--count', '--all'), git('branch')]).toEqual(['1\n', '* main\n']);
    expect(await app.call('run.prepareCommit', { run })).toMatchObject({ message: 'Mine', files: ['a.txt'] });
    await expect(app.as({ name: 'agent', authority: AGENT }).call('run.commit', { run })).rejects.toThrow(
      'may not use',
    );
    await commit();
    expect(git('show', 'HEAD:a.txt')).toBe(SHOUTED);
  });

  test('that a hook refuses leaves the delivery, exits 1, and is made later with the same message', async () => {
    const { user, git, hook, status } = project({ 'src/a.txt': ROWS, 'a.txt': ROWS });
    await withSeats(user, { lead: SHOUT + edit('src/a.txt', 'three', 'THREE') });
    hook('pre-commit', 'echo "lint: too loud"; exit 1');
    await gang8(user, ['ask', 'shout']);
    const words = [
      'approve',
      run,
      '--cwd',
      '..',
      '--only',
      'a.txt',
      '--commit',
      '--branch',
      'loud',
      '-m',
      'Shout',
    ];
    const { exitCode, stdout } = await gang8(user, words, { cwd: join(user.project, 'src') });
    expect([exitCode, status()]).toEqual([1, ' M src/a.txt\n']);
    expect(stdout).toMatch(/delivered, and not committed.*lint: too loud.*`gang8 commit \w+`/s);
    hook('pre-commit', 'true');
    expect((await gang8(user, ['commit', run])).stdout).toMatch(/Committed \w{8} on loud: Shout/);
    expect([git('show', 'loud:src/a.txt'), status()]).toEqual([SHOUTED, '']);
  });

  test.each(['pre-commit', 'post-commit'])(
    'that a crash cuts short in %s is reported, and then made once',
    async (name) => {
      const { user, git, hook, status, offer } = project();
      const { app } = await offer();
      const pid = join(user.folder, 'pid');
      hook(name, `read pid < '${pid}'; kill -9 $pid; exit 1`);
      const child = gang8(user, ['approve', run, '--commit']);
      writeFileSync(pid, `${child.pid}\n`);
      expect((await child).signal).toBe('SIGKILL');
      expect(await app.call('run.show', { run })).toMatchObject({
        status: 'delivered',
        error: { code: 'interrupted' },
      });
      hook(name, 'true');
      expect(await gang8Json(user, 'commit', run)).toMatchObject({ exit: 0, commit: { status: 'made' } });
      expect([git('rev-list', '--count', 'HEAD'), git('show', 'HEAD:a.txt'), status()]).toEqual([
        '2\n',
        SHOUTED,
        '',
      ]);
    },
  );
});
