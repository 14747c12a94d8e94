// gang8 eval, as the built command.
import { describe, expect, test } from 'vitest';
import { gang8, gang8Json, withSeats } from '../support/cli.ts';
import { held, PASS } from '../support/script.ts';
import { tools } from '../support/tools.ts';
import { COMMITS, history, replays } from './history.ts';

describe.runIf(tools.bubblewrap)('gang8 eval', () => {
  test('it spends nothing unasked, and after a kill pays for nothing twice', async () => {
    const { user, git } = history([['Fix the sum | <b>now</b>', COMMITS[0][1]]]);
    const verdict = held(PASS);
    const cast = await withSeats(
      user,
      { lead: replays, reviewer: verdict },
      { commands: { sandboxed: 'allow', test: 'node --test' } },
    );
    const cases = [{ commit: git('rev-parse', 'HEAD').trim() }];
    expect(await gang8Json(user, 'eval', '--dry-run')).toMatchObject({ exit: 0, cases });
    expect(await gang8Json(user, 'eval')).toMatchObject({
      exit: 2,
      cases,
      error: { hint: expect.stringContaining('--yes') },
    });
    expect(await gang8Json(user, 'eval', '--yes', '--backend', 'mock', '--lineup', 'mock-a')).toMatchObject({
      warnings: expect.arrayContaining([expect.stringContaining('not the work of a model')]),
    });
    expect(cast.calls).toEqual([]);

    const killed = gang8(user, ['eval', '--yes', '--lineup', 'a+b']);
    await expect.poll(() => cast.calls).toContain('b/reviewer');
    killed.kill('SIGKILL');
    await killed;
    verdict.release();
    expect(await gang8Json(user, 'eval', '--yes', '--lineup', 'a', '--lineup', 'a+b')).toMatchObject({
      exit: 0,
      earlier: [],
      lineups: ['a', 'a+b'].map((lineup) => ({ lineup, solved: 1, tried: 1 })),
    });
    expect(cast.calls).toEqual(['a/lead', 'b/reviewer', 'b/reviewer']);

    expect((await gang8(user, ['eval', '--show'])).stdout).toMatch(
      /a\+b +1 of 1 +21% to 100%.*cannot tell them apart.*may remember/s,
    );
    expect((await gang8(user, ['eval', '--show', '--format', 'markdown'])).stdout).toContain(
      '| ✓ | ✓ | Fix the sum \\| \\<b\\>now',
    );
  });
});
