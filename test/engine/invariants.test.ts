// One group for each invariant in docs/architecture.md.

import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { GIVEN_MODE } from '../../src/modes/build/given.ts';
import { BLIND_MODE } from '../../src/protocol/run/conversation.ts';
import { ROUTES } from '../../src/protocol/run/modes.ts';
import { gang } from '../support/gang.ts';
import { rewriteStep } from '../support/log.ts';
import { filesUnder, machine } from '../support/machine.ts';
import { artifact, fail, ownFile, PASS, plan, skill } from '../support/script.ts';
import { ROOT } from '../support/tools.ts';

/** The source files under these folders whose code, comments aside, matches. */
function sourcesMatching(pattern: RegExp, ...folders: string[]) {
  return folders
    .flatMap((folder) => filesUnder(join(ROOT, 'src', folder)))
    .filter((file) => pattern.test(readFileSync(file, 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, '')))
    .map((file) => relative(ROOT, file).replaceAll('\\', '/'));
}

describe('1. imports run one way', () => {
  const WRONG = {
    'src/app/a.ts': ["import * as vscode from 'vscode';", 'only-the-editor-imports-vscode'],
    'src/engine/a.ts': ["import type {\n  Ok,\n} from '../workflow/ok.ts';", 'layer-engine'],
    'src/modes/build/a.ts': ["export { ok } from './ok.ts';", 'no-mode-imports-another'],
    'src/workflow/a.ts': ["const fs = await import('node:fs');", 'core-does-no-io'],
    'src/agent/a.ts': ["import '../workflow/ok.ts';", 'layer-agent'],
    'src/seats/a.ts': ["import '../engine/ok.ts';", 'layer-seats'],
    'src/hosts/cli/a.ts': ["import { ok } from '../../store/ok.ts';", 'layer-hosts/cli'],
    'src/stray/a.ts': ["import '../store/ok.ts';", 'outside-every-layer'],
    'src/policy/a.ts': ["export type B = typeof import('./b.ts');", 'no-circles'],
    'webview/a.tsx': ["import { ok } from '../src/app/ok.ts';", 'layer-webview'],
  };

  test('lint names each kind of wrong import, and a circle of types', async () => {
    const { project } = machine({
      ...Object.fromEntries(
        ['app', 'engine', 'workflow', 'modes/build', 'store'].map((name) => [`src/${name}/ok.ts`, '']),
      ),
      ...Object.fromEntries(Object.entries(WRONG).map(([file, [code]]) => [file, code])),
      'src/policy/b.ts': "import type { B } from './a.ts';",
    });
    const [, ...args] = manifest.scripts.lint
      .split(' && ')
      .find((step) => step.startsWith('depcruise '))
      .split(' ');
    const config = ['--config', join(ROOT, '.dependency-cruiser.mjs')];
    const options = { cwd: project, preferLocal: true, localDir: ROOT, reject: false };
    const { exitCode, stdout } = await execa('depcruise', [...args, ...config], options);
    expect(exitCode).toBe(Object.keys(WRONG).length);
    for (const [file, [, rule]] of Object.entries(WRONG))
      expect(stripVTControlCharacters(stdout)).toContain(`${rule}: ${file}`);
  });
});

describe('2. only an approved changeset reaches the project', () => {
  const script = { lead: artifact('a.txt', 'a\n') };

  test('a denial is final', async () => {
    const { ask, act, approve, resume, machine } = gang({ script });
    await ask();
    expect(await act('run.deny', { run: 'latest' })).toMatchObject({
      status: 'denied',
      exit: 0,
      pending: null,
    });
    await expect(approve()).rejects.toThrow('nothing to approve');
    expect(await resume()).toMatchObject({ status: 'denied' });
    expect(machine.files()).toEqual({});
  });

  test('an approval of another hash, or by a host without the authority, does nothing', async () => {
    const { ask, app, machine } = gang({ script });
    const { run } = await ask();
    await expect(app.call('run.approve', { run, changeset: '0'.repeat(64) })).rejects.toThrow(
      'no longer the one',
    );
    await expect(
      gang({ on: machine, script, host: { authority: ['read', 'run'] } }).approve(),
    ).rejects.toThrow('may not use');
    expect(machine.files()).toEqual({});
  });

  test('entries that do not add up to the approved hash are not delivered', async () => {
    const { ask, approve, machine } = gang({ script });
    const { run } = await ask();
    rewriteStep(machine.logOf(run), 'work', 'a.txt', 'other.txt');
    expect(await approve()).toMatchObject({ status: 'failed', error: { code: 'forbidden' } });
    expect(machine.files()).toEqual({});
  });

  test('staged bytes that were altered after the review are not delivered', async () => {
    const { ask, approve, machine } = gang({ script });
    const { run, files } = await ask();
    writeFileSync(join(machine.logOf(run), '..', 'blobs', files[0].next), 'swapped\n');
    expect(await approve()).toMatchObject({ exit: 1, error: { code: 'damaged' } });
    expect(machine.files()).toEqual({});
  });

  test('a target that changed stops the whole delivery, until it is put back', async () => {
    const { ask, approve, machine } = gang({
      files: { 'b.txt': 'b\n' },
      script: { lead: `${script.lead}DELETE: b.txt\n` },
    });
    await ask();
    machine.write({ 'b.txt': 'mine\n' });
    expect(await approve()).toMatchObject({
      exit: 1,
      error: { code: 'conflict', message: expect.stringContaining('b.txt') },
    });
    expect(machine.files()).toEqual({ 'b.txt': 'mine\n' });
    machine.write({ 'b.txt': 'b\n' });
    expect(await approve()).toMatchObject({ status: 'delivered', exit: 0 });
    expect(machine.files()).toEqual({ 'a.txt': 'a\n' });
  });
});

test('3. modes, the workflow and the agent reach time, chance and the network only through Run', () => {
  const outside =
    /\b(Date\b|Math\.random|performance\.|process\.|fetch\(|set(Timeout|Interval|Immediate)|crypto\.|globalThis)/;
  expect(sourcesMatching(outside, 'engine')).not.toEqual([]);
  expect(sourcesMatching(outside, 'modes', 'workflow', 'agent', 'policy', 'replies')).toEqual([]);
});

describe('4. only the app and the modes know which mode is running', () => {
  const MODES = [...Object.keys(ROUTES), 'auto', 'team', 'record', BLIND_MODE, GIVEN_MODE];

  /** Whether the code reads a `mode`, or compares something with a mode's name. */
  function knowsModes(code: string) {
    const knows = (node: ts.Node) => {
      const { parent } = node;
      const text = ts.isIdentifier(node) || ts.isStringLiteralLike(node) ? node.text : undefined;
      const isRead =
        text === 'mode' &&
        ((ts.isPropertyAccessExpression(parent) && parent.name === node) ||
          ts.isBindingElement(parent) ||
          ts.isElementAccessExpression(parent));
      const isCompared =
        ts.isStringLiteralLike(node) &&
        MODES.includes(text) &&
        (ts.isBinaryExpression(parent) || ts.isCaseClause(parent) || ts.isArrayLiteralExpression(parent));
      return isRead || isCompared || Boolean(ts.forEachChild(node, knows));
    };
    return knows(ts.createSourceFile('code.ts', code, ts.ScriptTarget.Latest, true));
  }

  test('the check knows every mode, and each way to ask for one', () => {
    const files = filesUnder(join(ROOT, 'src', 'modes')).map((file) => basename(file, '.ts'));
    expect(new Set(MODES)).toEqual(new Set(files.filter((name) => !name.endsWith('-prompts'))));
    const ways = [
      'run.request.mode',
      'const { mode: it } = request',
      "request['mode']",
      "switch (it) { case 'refine': }",
    ];
    expect([...ways, ...MODES.map((name) => `it === '${name}'`)].filter((code) => !knowsModes(code))).toEqual(
      [],
    );
  });

  test.each(['seats', 'engine', 'agent', 'workflow'])('src/%s does not', (folder) => {
    const files = filesUnder(join(ROOT, 'src', folder));
    expect(files).not.toEqual([]);
    expect(files.filter((file) => knowsModes(readFileSync(file, 'utf8')))).toEqual([]);
  });
});

describe('5. every mode ends in finish', () => {
  test('which alone delivers, and which no mode calls', () => {
    expect(sourcesMatching(/\.deliver\(/, 'modes', 'workflow', 'agent', 'app', 'hosts')).toEqual([
      'src/workflow/approval/approve-and-deliver.ts',
    ]);
    expect(sourcesMatching(/\bfinish\(/, 'modes', 'app', 'hosts')).toEqual(['src/app/runs/runner.ts']);
  });

  test('bytes that change after their review are read again by a seat that did not write them', async () => {
    const mend = ({ prompt, package: id }) =>
      artifact(`${id}.txt`, prompt.includes('<faults>') ? `${id} mended\n` : `${id}\n`);
    const findings = ['x.txt', 'y.txt'].map((path) => ({ severity: 'P1', path, claim: 'They disagree.' }));
    const { goal, cast } = gang({
      script: {
        architect: plan({ x: { owner: 'a' }, y: { owner: 'b' } }),
        author: mend,
        'reviewer:': [JSON.stringify({ verdict: 'FAIL', findings }), PASS],
      },
    });
    expect(await goal()).toMatchObject({ status: 'awaiting_approval', check: { outcome: 'passed' } });
    const readersOf = (text) =>
      cast.heard
        .filter(({ role, prompt }) => role === 'reviewer' && prompt.includes(text))
        .map(({ seat }) => seat);
    // The last is the release review, which looks at the seams again.
    expect([readersOf('+x mended'), readersOf('+y mended')]).toEqual([
      ['b', 'a'],
      ['a', 'a'],
    ]);
  });

  test('the earlier review does not vouch for them', async () => {
    const { goal } = gang({
      script: {
        architect: plan({ x: { owner: 'a' } }),
        author: [ownFile, artifact('x.txt', 'unread\n')],
        'reviewer:': [fail(), { fail: 'crashed' }],
      },
    });
    expect(await goal()).toMatchObject({ exit: 5, check: { outcome: 'unchecked' } });
  });
});

describe('6. doubt denies', () => {
  test('a gate that throws fails the work', async () => {
    const broken = { name: 'broken', check: () => Promise.reject(new Error('boom')) };
    const { ask } = gang({ script: { lead: artifact('a.txt', 'a\n') }, host: { gates: [broken] } });
    expect(await ask()).toMatchObject({
      status: 'refused',
      pending: null,
      error: { message: expect.stringContaining('boom') },
    });
  });

  test.each([
    '',
    'PASS or FAIL? Hard to say.',
    '{"verdict": "PASS", "findings": [',
    '{"verdict": "PASS|FAIL"}',
    `${fail()}\n${PASS}`,
    `<think>${PASS}</think>`,
  ])('the verdict %j is no pass', async (reviewer) => {
    expect(await gang({ script: { lead: 'Yes.', reviewer } }).ask()).toMatchObject({
      exit: 5,
      check: { outcome: 'unchecked' },
    });
  });
});

describe('7. nothing is cut silently', () => {
  test('a file, a search and a listing each say where they stop', async () => {
    const many = Object.fromEntries(Array.from({ length: 520 }, (_, n) => [`many/${n}.txt`, 'needle\n']));
    const { ask, cast } = gang({
      files: { ...many, 'long.txt': `${'x'.repeat(99)}\n`.repeat(1500) },
      script: {
        lead: [
          skill('read_file', { path: 'long.txt' }) +
            skill('search_project', { query: 'needle' }) +
            skill('list_dir', { path: 'many' }),
          'Done.',
        ],
      },
    });
    await ask();
    for (const notice of ['lines="1-1000 of 1500"', 'Only the first 100 matches', '20 more entries'])
      expect(cast.prompts('lead')[1]).toContain(notice);
  });

  test('the reviewer and the person are shown all of 200 files', async () => {
    const names = Array.from({ length: 200 }, (_, n) => `file-${n}`);
    const { ask, app, cast } = gang({
      script: { lead: names.map((name) => artifact(`${name}.txt`, `${name}\n`)).join('') },
    });
    const { run } = await ask();
    for (const text of [cast.prompts('reviewer').join(), (await app.call('run.diff', { run })).diff]) {
      expect(text.match(/(?<=^\+)file-\d+$/gm).sort()).toEqual(names.toSorted());
    }
  });
});
