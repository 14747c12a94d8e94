// Lets a seat put questions to specialists: other seats that study the project and report back in text.
import { inScope, type Tool } from '../../agent/skills/tool.ts';
import { noteDropouts, trySeats } from '../../agent/try-seats.ts';
import type { SkillResult } from '../../engine/ports/skills.ts';
import type { Run } from '../../engine/run.ts';
import { reviewersFor } from '../../policy/independence.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { count } from '../../protocol/text/words.ts';
import { field } from '../../protocol/tool-spec.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { writeAs } from './write.ts';

/** `chain` is the seats that are already on this question, the lead first and the asker last. */
export function delegation(run: Run, chain: string[]): Tool[] {
  // The seat that would check the lead comes last, so that it comes to the work fresh if it can.
  const [checker, ...others] = reviewersFor(run, { authors: chain.slice(0, 1) });
  const pool = [...others, checker ?? []].flat().filter((seat) => !chain.includes(seat));
  if (pool.length === 0) return [];
  let asked = 0;

  const use: Tool['use'] = async (scope, { args }): Promise<SkillResult> => {
    const tasks = [args.tasks ?? args.task]
      .flat()
      .filter((task) => typeof task === 'string' && task.trim() !== '');
    if (tasks.length === 0) return { ok: false, text: 'Give the questions as {"tasks": ["…"]}.' };
    const first = asked;
    asked += tasks.length;
    await scope.admit('depth', chain.length);
    await scope.admit('fanout', asked);
    const reports = await Promise.all(
      tasks.map((task, index) => {
        const start = (first + index) % Math.max(1, pool.length - 1);
        return consult(
          scope.scope(`task:${index + 1}`),
          [...pool.slice(start), ...pool.slice(0, start)],
          chain,
          String(task),
        );
      }),
    );
    return { ok: true, text: paragraphs(...reports) };
  };
  return [
    inScope('delegate', 'external', use, chain.length > run.limits.depth ? {} : teaching(run.limits.fanout)),
  ];
}

async function consult(run: Run, seats: string[], chain: string[], task: string): Promise<string> {
  const brief = paragraphs(
    'Another model is handling this request, and asks you one thing as a specialist. Answer only the task below, which serves that request, and change no files. It sees nothing but your reply, so give your evidence, with paths, and say what you are unsure of.',
    tagged('task', task),
  );
  const order = {
    assignment: { role: 'specialist' as const, brief, outputs: [] },
    inputs: NO_CHANGES,
    lend: (seat: string) => delegation(run, [...chain, seat]),
  };
  const outcome = await trySeats(run, {
    role: 'specialist',
    seats,
    attempt: (scope, seat) => writeAs(scope, seat, order),
  });
  noteDropouts(run, 'specialist', outcome.misses);
  return tagged(
    'specialist',
    outcome.ok ? outcome.value.answer : 'No specialist could answer. Work it out yourself.',
    { task },
  );
}

function teaching(fanout: number): Pick<Tool, 'guide' | 'spec'> {
  const what = 'self-contained questions to other models, which read the project and report back';
  const when = `Each task costs at least one more call, and you may hand over ${count(fanout, 'task')} in all. Most requests need none. Use it for a part that takes long, separate study or a second opinion, never for what you can read yourself.`;
  const task = 'one question, with all that is needed to answer it';
  return {
    guide: paragraphs(`You may also hand ${what}:`, `SKILL: delegate {"tasks": ["${task}"]}`, when),
    spec: {
      description: `Hands ${what}. ${when}`,
      parameters: field.object({ tasks: field.list(field.text(task)) }),
    },
  };
}
