// An architect splits the request into packages, and their owners build them in parallel.
import { projectContext } from '../../agent/project-context.ts';
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import { ANNOUNCED } from '../../agent/task.ts';
import { trySeatsOrPause } from '../../agent/try-seats.ts';
import type { Run } from '../../engine/run.ts';
import { checkPlan } from '../../policy/plan.ts';
import { seatsFor } from '../../policy/roles.ts';
import type { Problem } from '../../protocol/problem.ts';
import { bullets } from '../../protocol/text/markup.ts';
import { count } from '../../protocol/text/words.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import type { Plan } from '../../protocol/work/plan.ts';
import { isAnnouncement } from '../../replies/announcement.ts';
import { readPlan } from '../../replies/decisions/plan.ts';
import { PLAN_TOOL } from '../../replies/decisions/tools.ts';
import { accept, type Reading, sendBack } from '../../replies/reading.ts';
import { type Assign, buildPackages } from '../../workflow/build-packages.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { reviewPlan } from '../../workflow/review/review-plan.ts';
import { architectPrompt, architectSystem, assignmentFor, describeEdit, showPlan } from './goal-prompts.ts';

const PLAN_CORRECTIONS = 2;

/** A plan, and what the person said on the way to it. */
interface Agreement {
  plan: Plan;
  guidance: string[];
}

export async function goal(run: Run): Promise<Outcome> {
  const first = await makePlan(run.scope('plan'), []);
  const faults = await reviewPlan(run.scope('plan-review'), first.plan, first.architect, first.guidance);
  const reviewed =
    faults.length > 0 ? await makePlan(run.scope('replan'), first.guidance, first.plan, faults) : first;
  const drafted = await withSteers(run, reviewed);
  const agreed = run.request.options.plan ? await agreePlan(run, drafted) : drafted;
  if (!agreed) return { drafts: [] };
  const { plan, guidance } = agreed;
  const assign: Assign = (item, ancestors) => assignmentFor(plan, item, ancestors);
  return { drafts: await buildPackages(run, plan, assign, guidance) };
}

async function makePlan(
  run: Run,
  earlier: string[],
  sentBack?: Plan,
  faults?: string[],
): Promise<Agreement & { architect: string }> {
  const project = await projectContext(run);
  let guidance = earlier;
  const { seat, value: plan } = await trySeatsOrPause(run, {
    role: 'architect',
    seats: seatsFor(run, 'architect'),
    attempt(scope, seat, said = []) {
      guidance = [...earlier, ...said];
      return runAgent(scope, {
        seat,
        role: 'architect',
        system: architectSystem(project),
        decision: PLAN_TOOL,
        prompt: architectPrompt(project, run, guidance, sentBack, faults),
        session: new AgentSession(NO_CHANGES),
        corrections: PLAN_CORRECTIONS,
        read: ({ answer }) => {
          const plan = soundPlan(run, answer);
          return !plan.ok && isAnnouncement(answer) ? ANNOUNCED : plan;
        },
      });
    },
  });
  run.note('made', { type: 'plan.made', seat, plan });
  return { plan, guidance, architect: seat };
}

/** Until the building begins, what the person says changes the plan. */
async function withSteers(run: Run, made: Agreement & { architect: string }): Promise<Agreement> {
  const { said, heard } = await run.steering('steers', [{ seat: made.architect, role: 'architect' }]);
  if (said.slice(heard[0]).every((words) => words.package)) return made;
  const scope = run.scope('steered');
  return withSteers(scope, await makePlan(scope.scope('plan'), made.guidance, made.plan));
}

/** The person approves the plan, answers with an edited one, or answers with a comment for the architect. */
async function agreePlan(run: Run, first: Agreement): Promise<Agreement | undefined> {
  let { plan, guidance } = first;
  let problem: Problem | undefined;
  for (let round = 1; ; round++) {
    const scope = run.scope(`agree:${round}`);
    const title = `Build ${count(plan.packages.length, 'package')}`;
    const { verdict, text = '' } = await scope.wait('plan', {
      kind: 'plan',
      title,
      detail: showPlan(plan),
      problem,
    });
    if (verdict !== 'answer') return verdict === 'approve' ? { plan, guidance } : undefined;

    const edited = /^\s*\{|"packages"\s*:/.test(text) ? soundPlan(run, text) : undefined;
    if (edited?.ok) {
      scope.note('edited', { type: 'plan.made', plan: edited.value });
      return { plan: edited.value, guidance: [...guidance, ...describeEdit(plan, edited.value)] };
    }
    problem = edited && { code: 'usage', message: edited.complaint, hint: 'The earlier plan still stands.' };
    if (!edited) ({ plan, guidance } = await makePlan(scope, [...guidance, text], plan));
  }
}

function soundPlan(run: Run, answer: string): Reading<Plan> {
  const written = readPlan(answer);
  if (!written.ok) return written;
  const checked = checkPlan(written.value, run);
  if (checked.ok) return accept(checked.plan);
  return sendBack(
    `The plan cannot be built:\n${bullets(checked.reasons)}\n\nSend the whole plan again, corrected.`,
  );
}
