// An architect splits the request into packages, and their owners build them in parallel.
import type { Run } from '../engine/run.ts';
import { ask } from '../moves/ask.ts';
import { briefing } from '../moves/briefing.ts';
import { Desk } from '../moves/desk.ts';
import type { Outcome } from '../moves/finish.ts';
import { buildGraph } from '../moves/graph.ts';
import { insist } from '../moves/handover.ts';
import { checkPlan } from '../policy/plan.ts';
import { seatsFor } from '../policy/roles.ts';
import { NO_CHANGES } from '../protocol/changeset.ts';
import { bullets } from '../protocol/markup.ts';
import type { Plan } from '../protocol/plan.ts';
import { readPlan } from '../replies/plan.ts';
import { accept, type Reading, sendBack } from '../replies/reading.ts';
import { architectPrompt, architectSystem, assignmentFor } from './goal-prompts.ts';

const PLAN_CORRECTIONS = 2;

export async function goal(run: Run): Promise<Outcome> {
  const plan = await makePlan(run.scope('plan'));
  return { drafts: await buildGraph(run, plan, (item, ancestors) => assignmentFor(plan, item, ancestors)) };
}

async function makePlan(run: Run): Promise<Plan> {
  const project = await briefing(run);
  const { seat, value: plan } = await insist(run, {
    role: 'architect',
    seats: seatsFor(run, 'architect'),
    attempt: (scope, seat, guidance) =>
      ask(scope, {
        seat,
        role: 'architect',
        system: architectSystem(project),
        prompt: architectPrompt(project, run, guidance),
        desk: new Desk(NO_CHANGES),
        corrections: PLAN_CORRECTIONS,
        read: (reply) => soundPlan(run, reply.answer),
      }),
  });
  run.note('made', { type: 'plan.made', seat, plan });
  return plan;
}

function soundPlan(run: Run, answer: string): Reading<Plan> {
  const written = readPlan(answer);
  if (!written.ok) return written;
  const checked = checkPlan(written.value, run);
  return checked.ok
    ? accept(checked.plan)
    : sendBack(
        `The plan cannot be built:\n${bullets(checked.reasons)}\n\nSend the whole plan again, corrected.`,
      );
}
