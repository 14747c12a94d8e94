// Decisions, scores and teams.
import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { MEMORY } from '../../protocol/operations/memory.ts';
import { GangError } from '../../protocol/problem.ts';
import { decisionMarkdown } from '../../protocol/run/decision-record.ts';
import { Scoreboard } from '../../protocol/usage/scores.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import { Conversations } from '../../store/conversations.ts';
import { readDecisions, saveDecision } from '../../store/decisions.ts';
import { listTeams } from '../config/teams.ts';
import { offerFile } from '../runs/offer-file.ts';
import type { Handlers } from './handlers.ts';

export const memory: Handlers<keyof typeof MEMORY> = {
  async 'decision.record'(notes, { history, store, host }) {
    const { prompt } = history.report(notes.run);
    const decision = {
      v: 1 as const,
      id: randomBytes(4).toString('hex'),
      decided: new Date().toISOString(),
      context: prompt,
      origin: host.name,
      ...notes,
    };
    await saveDecision(store, decision);
    return { decision };
  },

  'decision.list': async (_input, { store }) => ({ decisions: await readDecisions(store) }),

  async 'decision.export'({ decision: name, path: given }, parts) {
    const decision = (await readDecisions(parts.store)).find(
      ({ id, run }) => name === 'latest' || id === name || run === name,
    );
    if (!decision)
      throw new GangError(
        'not_found',
        `This project has no decision "${name}".`,
        'List them with `gang8 decisions`.',
      );
    const slug =
      decision.choice
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.slice(0, 8)
        .join('-')
        .slice(0, 60) ?? decision.id;
    const path = normalPath(given ?? `docs/decisions/${decision.decided.slice(0, 10)}-${slug}.md`);
    const prompt = `Record the decision: ${decision.choice}`;
    return offerFile({ path, text: decisionMarkdown(decision), prompt, hint: 'Give another path.' }, parts);
  },

  async 'score.list'(_input, { history, store }) {
    const board = new Scoreboard();
    for (const council of await new Conversations(store, 'council').list()) board.addCouncil(council);
    for (const { run, error, demonstration, trial } of await history.list()) {
      if (error?.code !== 'damaged' && !demonstration && !trial) board.add(history.events(run));
      await setImmediate();
    }
    return { scores: board.scores };
  },

  'team.list': async (_input, parts) => ({ teams: await listTeams(parts) }),
};
