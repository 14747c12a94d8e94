import { expect, test } from 'vitest';
import { gang } from '../support/gang.ts';

test('what a seat found before it was lost in a later part still blocks', async () => {
  const patch = `--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,4001 @@\n+first();\n${'+filler();\n'.repeat(4000)}`;
  const findings = [{ severity: 'P1', path: 'a.js', quote: 'first();', claim: 'It throws.' }];
  const { ask } = gang({
    seats: { a: { window: 16_000 }, b: {} },
    script: { 'a/reviewer': [JSON.stringify({ verdict: 'FAIL', findings }), { fail: 'timeout' }] },
  });
  expect(await ask('', { mode: 'review', changes: { patch } })).toMatchObject({
    exit: 5,
    verdict: 'BLOCK',
    route: { calls: '4' },
    check: { reviewers: ['b'], findings: [{ seat: 'a', line: 1 }] },
  });
});
