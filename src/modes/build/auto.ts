// A router reads what is wanted and picks the smallest mode that fits. In any doubt, that is focused.
import { projectContext } from '../../agent/project-context.ts';
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import type { Miss } from '../../agent/task.ts';
import { noteDropouts, trySeats } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { seatsFor } from '../../policy/roles.ts';
import { type ModeName, ROUTES, type Route } from '../../protocol/run/modes.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { findObjects } from '../../replies/json.ts';
import { accept } from '../../replies/reading.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { BRIEFS, routerPrompt, routerSystem } from './auto-prompts.ts';

export interface Choice {
  mode: ModeName;
  reason?: string;
  brief?: string;
}

const ROUTABLE: ModeName[] = ['focused', 'goal', 'council', 'best-of-n'];
const IN_DOUBT: Choice = { mode: 'focused', reason: 'The router made no usable choice.' };

export async function auto(
  run: Run,
  follow: (run: Run, choice: Choice) => Promise<Outcome>,
): Promise<Outcome> {
  const mayCostMore = run.request.options.advanced && run.roster.length > 1 && !run.lowQuota;
  const open = ROUTABLE.filter((mode) => mayCostMore || !(ROUTES[mode] as Route).advanced);
  const project = await projectContext(run);
  const routed = await trySeats(
    run.scope('router'),
    {
      role: 'router',
      seats: seatsFor(run, 'router'),
      attempt: (scope, seat) =>
        runAgent(scope, {
          seat,
          role: 'router',
          system: routerSystem(open),
          prompt: routerPrompt(project, run.request.prompt),
          session: new AgentSession(NO_CHANGES),
          corrections: 0,
          read: (reply) => accept(readChoice(reply.answer, open)),
        }),
    },
    isUnreadable,
  );
  noteDropouts(
    run,
    'router',
    routed.misses.filter((miss) => !isUnreadable(miss)),
  );
  return follow(run.scope('routed'), routed.ok ? routed.value : IN_DOUBT);
}

/** A router that answered, however badly, has had its turn: a route is not worth a second call. */
function isUnreadable({ kind, empty }: Miss): boolean {
  return kind === 'stalled' || empty === true;
}

function readChoice(answer: string, open: ModeName[]): Choice {
  const written = findObjects(answer).objects.findLast((object) => 'mode' in object);
  const mode = open.find((name) => name === asName(written?.mode));
  if (!mode) return IN_DOUBT;
  return {
    mode,
    reason: typeof written?.reason === 'string' ? written.reason : undefined,
    brief: BRIEFS.get(asName(written?.wants)),
  };
}

function asName(written: unknown): string {
  return String(written).trim().toLowerCase().replace(/[ _]/g, '-');
}
