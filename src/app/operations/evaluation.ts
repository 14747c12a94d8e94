// Measuring line-ups on the project's own history. Few commands need it, so it is loaded on first use.
import type { EVALUATION } from '../../protocol/operations/evaluation.ts';
import { GangError } from '../../protocol/problem.ts';
import { describeUsage } from '../../protocol/usage/usage.ts';
import { setKey } from '../config/settings.ts';
import { loadSetup } from '../roster/setup.ts';
import type { Handlers } from './handlers.ts';

const load = (): Promise<typeof import('../eval/evaluate.ts')> => import('../eval/evaluate.ts');

export const evaluation: Handlers<keyof typeof EVALUATION> = {
  'eval.plan': (choice, parts) =>
    parts.evaluator.hold(parts.store, async (signal) => (await load()).planEvaluation(choice, parts, signal)),

  'eval.run': (choice, parts) =>
    parts.evaluator.hold(parts.store, async (signal) => (await load()).runEvaluation(choice, parts, signal)),

  'eval.cases': (choice, parts) =>
    parts.evaluator.hold(parts.store, async (signal) => ({
      cases: await (await load()).exportCases(choice, parts, signal),
    })),

  'eval.lineups': async (_input, parts) => ({ lineups: await (await load()).usualLineups(parts) }),

  async 'eval.progress'(_input, { evaluator: { progress }, runner }) {
    const spent = progress?.phase === 'runs' && runner.shared?.usage;
    return {
      progress: spent ? { ...progress, text: `${progress.text}; ${describeUsage(spent)}` } : progress,
    };
  },

  async 'eval.stop'(_input, { evaluator }) {
    await evaluator.stop();
    return {};
  },

  'eval.show': async (_input, parts) => (await load()).latestReport(parts),

  async 'eval.apply'(_input, parts) {
    const { recommendation } = await (await load()).latestReport(parts);
    if (!recommendation)
      throw new GangError(
        'not_open',
        'The latest evaluation recommends nobody: no seat that is still configured solved a case.',
        'Evaluate more seats, or more cases.',
      );
    const { lead, checker, harmful } = recommendation;
    const { reviewer } = (await loadSetup(parts.host)).config.roles;
    if (checker || (reviewer && [lead, harmful].includes(reviewer)))
      await setKey(parts.host, 'roles.reviewer', checker);
    return { ...recommendation, config: await setKey(parts.host, 'roles.lead', lead) };
  },
};
