// What a team's members are told, and the record of their reports.
import type { Team, TeamRole } from '../../protocol/config/team.ts';
import type { Ended } from '../../protocol/run/deliberation.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { listOf } from '../../protocol/text/words.ts';
import type { Draft } from '../../workflow/draft.ts';

export interface Report {
  role: string;
  seat: string;
  text: string;
}

export const IS_IT_DONE =
  'End with one JSON object on a line of its own: {"done": true} if the request is now met, or {"done": false} to send the team round again with your report.';

export function instructions({ name, brief, skills }: TeamRole): string {
  return paragraphs(
    tagged('guidance', brief, { role: name }),
    ...skills.map((skill) => tagged('guidance', skill, { kind: 'skill' })),
  );
}

export function roleBrief(role: TeamRole, reports: Report[]): string {
  return paragraphs(
    `A team is handling this request, and your role is "${role.name}". Do that part only${role.writes ? '' : ', and change no files'}. Those after you see nothing of your work but your reply.`,
    instructions(role),
    ...reports.map(({ role: name, text }) => tagged('report', text, { role: name })),
  );
}

export function record(
  { name }: Team,
  reports: Report[],
  answered: Draft | undefined,
  ended: Ended,
): { above: string; below: string } {
  const others = reports.filter(({ text }) => text !== answered?.answer);
  const unsettled =
    ended === 'settled'
      ? ''
      : ` Its last role was not yet content when a backstop (${ended}) ended the rounds.`;
  return {
    above: `**Team ${name}: ${listOf(reports.map(({ role, seat }) => `${role} by ${seat}`))}.**${unsettled}`,
    below: paragraphs(
      others.length > 0 && '---',
      ...others.map(({ role, seat, text }) => `**${role}** (${seat}), word for word\n\n${text}`),
    ),
  };
}
