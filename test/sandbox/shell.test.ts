// An author's shell: one state for reads, edits and commands, and a boundary that nothing unchecked crosses.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diskWriter } from '../../src/workspace/deliver/writer.ts';
import { gate, PROJECT, workshop } from '../evidence/workshop.ts';
import { filesUnder, machine } from '../support/machine.ts';
import { repository } from '../support/repository.ts';
import { artifact, edit, plan, skill } from '../support/script.ts';
import { tools } from '../support/tools.ts';

const sh = (command: string, more = {}) => skill('shell', { command, ...more });
const LINES = 'one\ntwo\nthree\nfour\nfive\n';

function author(lead, { files = {}, on = machine(files), config = {}, script = {}, ...rest } = {}) {
  const made = workshop(
    { on, config: { commands: { sandboxed: 'allow' }, ...config }, script: { lead, ...script }, ...rest },
    ...['git', 'cat', 'sed', 'mv', 'rm', 'cp', 'ln', 'mkdir', 'cut', 'seq', 'sleep', 'mkfifo', 'ls', 'head'],
  );
  const results = () => made.cast.prompts('lead').at(-1).split('<skill-result ').slice(1);
  const trees = () => filesUnder(on.env.GANG8_HOME).filter((file) => /[\\/]trees[\\/]/.test(file));
  return { ...made, results, trees };
}
const changes = ({ files }) => files.map(({ change, path }) => `${change} ${path}`);

describe.runIf(tools.bubblewrap)('the shell', () => {
  test('what it changes is staged, read, reviewed and delivered, and what is ignored stays behind', async () => {
    const files = { '.gitignore': 'out/\n', 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' };
    const { ask, approve, results, machine, cast, trees } = author(
      [
        edit('a.txt', 'a', 'typed') + sh('sed -i s/typed/piped/ a.txt; mv b.txt d.txt; rm c.txt'),
        sh('mkdir out; echo built > out/x; echo new > e.txt'),
        skill('read_file', { path: 'a.txt' }) + sh('cat out/x'),
        'Done.',
      ],
      { files },
    );
    expect(changes(await ask())).toEqual(['edit a.txt', 'delete c.txt', 'rename d.txt', 'add e.txt']);
    expect(results().slice(2)).toEqual([expect.stringContaining('piped'), expect.stringContaining('built')]);
    expect(cast.prompts('reviewer')[0]).toContain('piped');
    expect([machine.files(), trees()]).toEqual([files, []]);
    await approve();
    expect(machine.files()).toEqual({
      '.gitignore': 'out/\n',
      'a.txt': 'piped\n',
      'd.txt': 'b\n',
      'e.txt': 'new\n',
    });
  });

  test('a run with no command makes no tree', async () => {
    const seen = [];
    const made = author([skill('list_dir', {}), () => `${seen.push(made.trees())}`], {
      files: { 'a.txt': '' },
    });
    await made.ask();
    expect(seen).toEqual([[]]);
  });

  test('gates run on a clean copy, which nothing left in the tree can help', async () => {
    const files = { ...PROJECT, '.gitignore': 'local.mjs\n' };
    const trick = `cp sum.mjs local.mjs; echo "export * from './local.mjs';" > sum.mjs; npm test`;
    const { ask, results } = author([sh(trick), 'Done.'], { files, config: { limits: { repairs: 0 } } });
    expect(await ask()).toMatchObject({ status: 'refused' });
    expect(results()[0]).toContain('exited with 0');
  });

  test('a long lockfile that it wrote is named to the reviewer, and a new file that claims to be generated is read', async () => {
    const write = 'seq 9000 > yarn.lock; (echo "// @generated"; seq -f line%g 9000) > made.js';
    const { ask, cast } = author([sh(write), 'Done.']);
    expect((await ask()).check.caveats).toContain('Generated, so not read: yarn.lock.');
    expect(cast.prompts('reviewer').join()).toContain('+line9000');
  });

  test('output keeps its order, and a long one has whole lines with every gap marked', async () => {
    const noise = 'seq -f "step %g of the work" 900';
    const long = `${noise}; echo error one; ${noise}; echo fatal two; ${noise}`;
    const { ask, results } = author([sh('echo a; echo b >&2; echo c') + sh(long), 'Done.']);
    await ask();
    expect(results()[0]).toContain('a\nb\nc');
    expect(results()[1]).toMatch(
      /of the work\n\[.*left out.*\nerror one\n.*\[…\]\nfatal two\n.*ends:\]\nstep \d+ of/s,
    );
  });

  test('a suite finds links in folders that hold nothing else, and no setting for colours', async () => {
    const on = machine({ 'bin/tool': 'the tool\n' });
    mkdirSync(join(on.project, 'links', 'deep'), { recursive: true });
    symlinkSync('../../bin/tool', join(on.project, 'links', 'deep', 'tool'));
    const { ask, results } = author([sh('cat links/deep/tool; echo "<$NO_COLOR>"'), 'Done.'], { on });
    expect((await ask()).files).toEqual([]);
    expect(results()[0]).toContain('the tool\n<>');
  });

  test('it is bash, takes a folder, and says at once that a package is not installed', async () => {
    const lead = [
      sh('[[ -f a.txt ]] && echo found', { workdir: 'my lib' }) + sh('npm exec --yes no-such-tool'),
      'Done.',
    ];
    const { ask, results } = author(lead, { files: { 'my lib/a.txt': '' } });
    await ask();
    expect(results()).toEqual([
      expect.stringContaining('\n\nfound'),
      expect.stringContaining('install_deps'),
    ]);
  });

  test("a command sees what the person saved during its author's turn, in a file that both changed", async () => {
    const on = machine({ 'a.txt': LINES });
    const formats = () => {
      on.write({ 'a.txt': LINES.replace('one', 'mine') });
      return sh("sed -i 's/$/;/' a.txt");
    };
    const { ask, approve } = author(
      [edit('a.txt', 'five', 'theirs') + skill('list_dir', {}), formats, 'Done.'],
      { on },
    );
    await ask();
    await approve();
    expect(on.files()['a.txt']).toBe('mine;\ntwo;\nthree;\nfour;\ntheirs;\n');
  });

  test('a password that is also a name in the code is left alone there', async () => {
    const files = {
      'compose.yml': 'POSTGRES_PASSWORD: "postgres"\n',
      'db.js': "import postgres from 'postgres';\n",
    };
    const { ask, results } = author([sh('cat db.js compose.yml; cp db.js copy.txt'), 'Done.'], { files });
    expect(changes(await ask())).toEqual(['add copy.txt']);
    expect(results()[0]).toMatch(/from 'postgres';\nPOSTGRES_PASSWORD: "MASKED_SECRET_/);
  });

  test('a credential at which a line is cut is masked too', async () => {
    const files = {
      'conf.py': `DB_PASSWORD = "Tr0ub4dor-horse9"\nKEY = "ghp_${'a1B2c3D4e5F6'.repeat(3)}"\n`,
    };
    const { ask, results } = author([sh('cut -c1-27 conf.py; cut -c20- conf.py'), 'Done.'], { files });
    await ask();
    expect(results()[0]).toContain('DB_PASSWORD = "[part of a credential]');
    expect(results()[0]).not.toMatch(/4dor|a1B2|D4e5/);
  });

  test('a binary that it made counts as built', async () => {
    const { ask } = author([sh("printf '\\000\\001\\002' > a.bin"), 'Done.']);
    expect(await ask()).toMatchObject({ exit: 0, files: [{ path: 'a.bin' }] });
  });

  test('all of its output can be read, and its time limit holds', async () => {
    const lead = [
      sh('seq 100000') + sh('sleep 100', { timeout: 1 }),
      skill('read_output', { id: 1, from: 300_000 }),
      'Done.',
    ];
    const { ask, results } = author(lead);
    await ask();
    const [first, slow, page] = results();
    expect([first.includes('\n52000\n'), page.includes('\n52000\n')]).toEqual([false, true]);
    expect(slow).toContain('was ended after 1 s (the "timeout" of the call)');
  });

  test("in a goal, a change outside a package's outputs is taken back", async () => {
    const { goal, cast } = author([], {
      files: { 'other.txt': 'theirs\n' },
      script: {
        architect: plan({ p: { owner: 'a' } }),
        author: [sh('echo p > p.txt; echo mine > other.txt'), sh('cat other.txt'), 'Done.'],
      },
    });
    expect(changes(await goal())).toEqual(['add p.txt']);
    expect(cast.prompts('author')[2]).toMatch(/other\.txt is not yours to change.*\ntheirs\n/s);
  });
});

describe.runIf(tools.bubblewrap)('the repository in the tree', () => {
  test('has one commit and no withheld file, and shows the change', async () => {
    const { user } = repository({ 'a.txt': 'a\n', '.env': 'KEY=withheld-text\n' });
    symlinkSync('a.txt', join(user.project, 'inside'));
    symlinkSync(user.home, join(user.project, 'outside'));
    const look = 'git rev-list --count HEAD; git diff; ls; git cat-file --batch-all-objects --batch | cat -v';
    const { ask, results } = author([edit('a.txt', 'a', 'b') + sh(look), 'Done.'], { on: user });
    expect(changes(await ask())).toEqual(['edit a.txt']);
    expect(results()[0]).toMatch(/\n1\n.*-a\n\+b\n.*inside/s);
    expect(results()[0]).not.toMatch(/withheld-text|outside/);
  });

  test("follows the person's edits, so that a checkout cannot undo them, and keeps a stash", async () => {
    const on = machine({ 'a.txt': 'a\n', 'theirs.txt': 'old\n' });
    const meanwhile = (text: string, reply: string) => () => {
      on.write({ 'theirs.txt': text });
      return reply;
    };
    const { ask, approve, results } = author(
      [
        edit('a.txt', 'a', 'b') + sh('git stash'),
        meanwhile('newer\n', sh('git checkout .')),
        meanwhile('newest\n', sh('git stash pop; git status --short')),
        'Done.',
      ],
      { on },
    );
    expect(changes(await ask())).toEqual(['edit a.txt']);
    expect(results()[2]).toMatch(/own changes to theirs\.txt/);
    expect(results()[2]).not.toMatch(/error|M theirs/);
    await approve();
    expect(on.files()).toEqual({ 'a.txt': 'b\n', 'theirs.txt': 'newest\n' });
  });

  test('is never run with a hook or a setting that a command planted', async () => {
    const on = machine({ 'a.txt': 'a\n' });
    const mark = join(on.folder, 'mark');
    const plant = (git: string) =>
      `${git} config core.fsmonitor 'echo > ${mark}'; ${git} config filter.x.clean 'echo > ${mark}'`;
    const nested = `mkdir n; git -C n init; git -C n -c user.name=a -c user.email=a commit --allow-empty -m x`;
    const again = () => {
      on.write({ 'a.txt': 'b\n' });
      return sh('cat a.txt');
    };
    const command = `${plant('git')}; echo '* filter=x' > .gitattributes; ${nested}; ${plant('git -C n')}`;
    const { ask, results } = author([sh(command), again, 'Done.'], { on });
    await ask();
    expect([results()[1].includes('\nb\n'), existsSync(mark)]).toEqual([true, false]);
  });
});

describe.runIf(tools.bubblewrap)('what a typed change may not do, a command may not', () => {
  test.each([
    ['ln -s /etc/hostname b.txt', 'symbolic link'],
    ['rm a.txt; ln -s /etc/hostname a.txt', 'symbolic link'],
    ['mkfifo pipe', 'not a plain file'],
    ['echo > A.TXT', 'only by case'],
    ["echo > 'what?.txt'", 'not a valid name'],
    ['head -c 300000000 /dev/zero > big', 'larger than the limit'],
    ['echo MASKED_SECRET_0123456789ab > b.txt', 'MASKED_SECRET_'],
  ])('%s', async (command, cause) => {
    const { ask, results } = author([sh(command), sh('ls; cat a.txt'), 'Done.'], {
      files: { 'a.txt': 'a\n' },
    });
    expect(changes(await ask())).toEqual([]);
    expect(results()).toEqual([expect.stringContaining(cause), expect.stringMatching(/\n\na\.txt\na\n/)]);
  });

  test('a withheld file is neither there nor offered', async () => {
    const files = { '.env': 'A=private\n', '.gang8ignore': 'notes.txt\n', 'notes.txt': 'private\n' };
    const { ask, results } = author([sh('cat .env notes.txt; echo x > .env; echo x > notes.txt'), 'Done.'], {
      files,
    });
    expect([changes(await ask()), results()[0].includes('private')]).toEqual([[], false]);
  });

  test('a link in place of a folder is never written through', async () => {
    const on = machine({ 'src/a.txt': 'a\n' });
    const elsewhere = join(on.folder, 'elsewhere');
    mkdirSync(elsewhere);
    const lead = [
      sh(`rm -r src; ln -s ${elsewhere} src`),
      artifact('src/b.txt', 'b\n') + sh('cat src/b.txt'),
      'Done.',
    ];
    const { ask, results } = author(lead, { on });
    await ask();
    expect([filesUnder(elsewhere), results()[1].includes('\nb\n')]).toEqual([[], true]);
  });
});

describe.runIf(tools.bubblewrap)('a credential', () => {
  const SECRET = 'q7Lx92mVt4Rk8Zp1';
  const files = { 'app.cfg': `db_password=${SECRET}\nport=1\n` };

  test('is masked wherever it appears in output, on every page', async () => {
    const bare = 'cut -d= -f2 app.cfg';
    const lead = [
      sh(bare) + sh(`seq 30000; ${bare}; seq 30000`),
      skill('read_output', { id: 1, from: 160_000 }),
      'Done.',
    ];
    const { ask, cast, results } = author(lead, { files });
    await ask();
    expect(results().map((text) => /MASKED_SECRET_\w/.test(text))).toEqual([true, false, true]);
    expect(JSON.stringify(cast.heard)).not.toContain(SECRET);
  });

  test('stays in a file that a command edits, and cannot be moved to where no pattern masks it', async () => {
    const lead = [sh('sed -i s/port=1/port=2/ app.cfg; cut -d= -f2 app.cfg > bare.txt'), 'Done.'];
    const { ask, approve, machine, cast } = author(lead, { files });
    await ask();
    await approve();
    expect(machine.files()).toEqual({ 'app.cfg': `db_password=${SECRET}\nport=2\n` });
    expect(JSON.stringify(cast.heard)).not.toContain(SECRET);
  });
});

describe.runIf(tools.bubblewrap)('the person keeps editing', () => {
  test('saved or not, their edits are merged into the tree, and are no part of the change', async () => {
    const on = machine({ 'a.txt': LINES, 'b.txt': 'b\n' });
    const open = new Map();
    const writer = {
      ...diskWriter,
      unsaved: async (file) => open.get(file),
      unsavedFiles: () => [...open.keys()],
    };
    const meanwhile = () => {
      on.write({ 'a.txt': LINES.replace('five', 'FIVE') });
      open.set(join(on.project, 'b.txt'), Buffer.from('typed\n'));
      return skill('list_dir', {});
    };
    const { ask, approve, results } = author(
      [sh('sed -i s/one/ONE/ a.txt'), meanwhile, sh('cat a.txt b.txt'), 'Done.'],
      { on, host: { writer } },
    );
    expect(changes(await ask())).toEqual(['edit a.txt']);
    expect(results()[1]).toContain('The developer has edited a.txt');
    expect(results()[2]).toContain('ONE\ntwo\nthree\nfour\nFIVE\ntyped\n');
    expect(await approve()).toMatchObject({ status: 'delivered' });
    expect(on.files()['a.txt']).toBe('ONE\ntwo\nthree\nfour\nFIVE\n');
  });
});

describe.runIf(tools.bubblewrap)('trees', () => {
  const files = { '.gitignore': 'out\n' };
  const paused = async () => {
    const lead = [sh('echo built > out; echo a > a.txt'), sh('cat out a.txt'), 'Done.'];
    const made = author(lead, { files, config: { limits: { turns: 1 } } });
    expect(await made.ask()).toMatchObject({ status: 'paused' });
    return made;
  };

  test('outlast a pause', async () => {
    const { resume, results } = await paused();
    await resume({ limits: { turns: 9 } });
    expect(results()[1]).toContain('built\na\n');
  });

  test('count in retention and go first, and the author is told what was lost', async () => {
    const { app, resume, results, trees } = await paused();
    const bytes = trees().reduce((sum, file) => sum + readFileSync(file).length, 0);
    expect(await app.call('run.prune', {})).toMatchObject({ freed_bytes: 0 });
    writeFileSync(
      trees().find((file) => file.endsWith('out')),
      'x'.repeat(2 ** 21),
    );
    const { freed_bytes, removed } = await app.call('run.prune', { megabytes: 1 });
    expect([freed_bytes > bytes + 2 ** 20, removed, trees()]).toEqual([true, [], []]);
    expect(changes(await resume({ limits: { turns: 9 } }))).toEqual(['add a.txt']);
    expect(results()[1]).toMatch(/had to be made again.*No such file.*\na\n/s);
  });

  test('go with a run that is cancelled', async () => {
    const { act, trees } = await paused();
    await act('run.cancel', { run: 'latest' });
    expect(trees()).toEqual([]);
  });
});

test.runIf(tools.bubblewrap)('a bug fix needs the person once, to approve it', async () => {
  const files = { ...PROJECT, 'sum.mjs': 'export const sum = (a, b) => b - a;\n' };
  const { ask, events } = author([sh('npm test'), sh("sed -i 's/-/+/' sum.mjs && node --test"), 'Fixed.'], {
    files,
  });
  expect(gate(await ask(), 'tests')).toMatchObject({ outcome: 'passed' });
  const requests = (await events()).filter(({ type }) => type === 'request.opened');
  expect(requests).toMatchObject([{ request: { kind: 'promote' } }]);
});
