// One lead answers, or makes the change. It may pull in specialists.
import { questionFrom } from '../../agent/skills/ask-person.ts';
import type { Run } from '../../engine/run.ts';
import { seatsFor } from '../../policy/roles.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { delegation } from '../../workflow/author/delegate.ts';
import { write } from '../../workflow/author/write.ts';
import { trialNote } from '../../workflow/checks/faults.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { guided } from '../../workflow/guidance.ts';
import { withProofs } from '../../workflow/review/findings/reproduce.ts';

export async function focused(run: Run, brief?: string): Promise<Outcome> {
  // A seat that takes over is told what its predecessor was.
  const answers: string[] = [];
  const { finding, findings = finding ? [finding] : [] } = run.request;
  const tests = paragraphs(...findings.map((one) => one.test && trialNote(one)));
  const draft = await write(run.scope('lead'), seatsFor(run, 'lead'), {
    assignment: { role: 'lead', brief: tests || brief },
    inputs: NO_CHANGES,
    guidance: answers,
    followsUp: true,
    lend: (seat) => [...delegation(run, [seat]), questionFrom((answer) => answers.push(answer))],
  });
  const { drafts } = withProofs({ drafts: [draft], inputs: NO_CHANGES }, findings);
  return guided({ drafts }, answers);
}
