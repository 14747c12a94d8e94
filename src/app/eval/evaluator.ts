// The evaluation that this process has under way. A project has one at a time.
import { join } from 'node:path';
import type { Progress } from '../../protocol/eval/report.ts';
import { GangError } from '../../protocol/problem.ts';
import { evaluationsOf } from '../../store/evaluations.ts';
import type { ProjectStore } from '../../store/layout.ts';
import { claim } from '../../store/ownership.ts';

export class Evaluator {
  progress: Progress | null = null;
  private current: { aborter: AbortController; done: Promise<unknown> } | undefined;

  hold<T>(store: ProjectStore, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const lock = claim(join(evaluationsOf(store), 'lock'));
    if (!lock)
      throw new GangError(
        'not_open',
        'An evaluation of this project is under way.',
        'Wait for it, or stop it where it runs.',
      );
    const aborter = new AbortController();
    const done = work(aborter.signal).finally(() => {
      [this.current, this.progress] = [undefined, null];
      lock.release();
    });
    this.current = { aborter, done };
    return done;
  }

  async stop(): Promise<void> {
    const { aborter, done } = this.current ?? {};
    aborter?.abort();
    await done?.catch(() => {});
  }
}
