// A manifest's roles as a consensus, a pipeline, or a pipeline that loops until its last role is content.
import { lendTools } from '../../agent/skills/use-mcp-tool.ts';
import type { Run } from '../../engine/run.ts';
import { seatsFor, startingWith } from '../../policy/roles.ts';
import type { Team, TeamRole } from '../../protocol/config/team.ts';
import { GangError } from '../../protocol/problem.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { write } from '../../workflow/author/write.ts';
import { arbitrate } from '../../workflow/deliberation/arbitration.ts';
import { charter } from '../../workflow/deliberation/charter.ts';
import { gistOf } from '../../workflow/deliberation/debate.ts';
import { noteRound, type Opinion, opinionOf } from '../../workflow/deliberation/opinions.ts';
import { rounds } from '../../workflow/deliberation/rounds.ts';
import type { Draft } from '../../workflow/draft.ts';
import type { Outcome } from '../../workflow/finish.ts';
import { IS_IT_DONE, instructions, type Report, record, roleBrief } from './team-prompts.ts';

type Member = TeamRole & { seat: string };

interface Progress {
  reports: Report[];
  last?: Opinion;
  /** Every role that writes works on this one draft. */
  files?: Draft;
}

export async function team(run: Run): Promise<Outcome> {
  const manifest = run.request.team;
  if (!manifest)
    throw new GangError('usage', 'No team was named.', 'Name one with --team; `gang8 teams` lists them.');
  const members = seated(run, manifest);
  const [author, ...panel] = members;
  const arbiter = panel.at(-1);
  if (manifest.topology === 'consensus' && author && arbiter) {
    const { files, last } = await pass(run, manifest, [{ ...author, writes: true }], { reports: [] });
    const focused = (member: Member): { seat: string; focus: string } => ({
      seat: member.seat,
      focus: instructions(member),
    });
    const draft = files ?? last?.draft;
    return draft
      ? arbitrate(run, draft, { readers: panel.slice(0, -1).map(focused), arbiter: focused(arbiter) })
      : { drafts: [] };
  }

  const { last: progress, ended } = await rounds<Progress>(run, {
    block: run.request.options.rounds ?? manifest.rounds,
    callsPerRound: members.length,
    play: (scope, round, last) => pass(scope, manifest, members, last ?? { reports: [] }, round),
    ended: ({ last }) => (manifest.topology === 'pipeline' || last?.stance.done ? 'settled' : undefined),
    gist: ({ last, files }) => `${gistOf(last ? [last] : [])} ${files?.changeset.hash}`,
  });
  run.note('ended', {
    type: 'deliberation.ended',
    conclusion: { ended, dissent: [], options: [], actions: [] },
  });
  const draft = progress.files ?? progress.last?.draft;
  return {
    drafts: draft ? [{ ...draft, guidance: progress.last?.draft.guidance }] : [],
    ...record(manifest, progress.reports.slice(-members.length), draft, ended),
  };
}

/** The roles that write share the lead's seat, which leaves the most seats free to check them. */
function seated(run: Run, { roles, topology }: Team): Member[] {
  const [lead = '', ...others] = seatsFor(run, 'lead');
  let turn = 0;
  return roles.map((role, place) => {
    const writes = role.writes || (topology === 'consensus' && place === 0);
    const preferred = run.roster.find(({ id }) => id === role.seat)?.id;
    return { ...role, seat: preferred ?? (writes ? lead : (others[turn++ % others.length] ?? lead)) };
  });
}

async function pass(
  run: Run,
  manifest: Team,
  members: Member[],
  before: Progress,
  round = 1,
): Promise<Progress> {
  let { reports, files, last } = before;
  const opinions: Opinion[] = [];
  for (const member of members) {
    const scope = run.scope(`role:${member.name}`);
    const brief = roleBrief(member, reports.slice(-members.length));
    const reads = files?.changeset.entries.map(({ path }) => path);
    const assignment = {
      role: member.writes ? ('author' as const) : ('member' as const),
      charter: await charter(run),
      brief,
      reads,
      outputs: member.writes ? undefined : [],
    };
    const tools = await lendTools(scope, manifest, member.tools);
    const draft = await write(scope, startingWith(run, member.seat), {
      assignment,
      inputs: member.writes ? NO_CHANGES : (files?.changeset ?? NO_CHANGES),
      // Another role's conversation is not this one's to continue.
      fix:
        member.writes && files
          ? { draft: { ...files, session: undefined }, faults: 'See the reports above.', paths: [] }
          : undefined,
      guidance: last?.draft.guidance,
      lend: () => tools,
      closing: manifest.topology === 'loop' && member === members.at(-1) ? IS_IT_DONE : undefined,
    });
    last = opinionOf(draft);
    opinions.push(last);
    reports = [...reports, { role: member.name, seat: draft.seat, text: last.draft.answer }];
    if (member.writes) files = draft.changeset.entries.length > 0 || draft.builds ? last.draft : undefined;
  }
  noteRound(run, round, opinions);
  return { reports, files, last };
}
