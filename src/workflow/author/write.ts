// One author carries out one assignment, or repairs its earlier draft.
import { accountOf } from '../../agent/account.ts';
import { projectContext } from '../../agent/project-context.ts';
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import { hasFreeShell } from '../../agent/skills/run-command.ts';
import { type Attempt, instructions } from '../../agent/task.ts';
import { trySeatsOrPause } from '../../agent/try-seats.ts';
import { roomFor } from '../../agent/window.ts';
import type { Run } from '../../engine/run.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { combine, NO_CHANGES } from '../../protocol/work/changeset.ts';
import { accept, query } from '../../replies/reading.ts';
import type { Draft } from '../draft.ts';
import { guidanceOf, showGuidance, sinceTold } from '../guidance.ts';
import { hasUnheard } from '../steers.ts';
import { addDependency } from './add-dependency.ts';
import { DraftBuilder } from './draft-builder.ts';
import { dropChange } from './drop-change.ts';
import { fileTools } from './file-tools.ts';
import { type Earlier, earlierFor, followUpPrompt } from './follow-up.ts';
import { News } from './news.ts';
import { shell } from './shell.ts';
import { StageNotes } from './stage-notes.ts';
import {
  authorPrompt,
  authorSystem,
  STEERED,
  sequelPrompt,
  takingOver,
  UNREAD_RULES,
} from './write-prompts.ts';
import type { WriteTask } from './write-task.ts';

const CORRECTIONS = 2;

/** What a seat leaves behind when it does not finish. */
interface Unfinished {
  seat: string;
  session: AgentSession;
  builder: DraftBuilder;
  /** It could not be reached, and did nothing wrong. */
  canGoOn: boolean;
}

/** Of a seat's room: what is shown unasked at the start, with a repair, and of one file. It can read the rest. */
const [SHOWN_SHARE, SHOWN_AGAIN_SHARE, SHOWN_FILE_SHARE] = [0.2, 0.04, 0.08];

/** A first draft, from the first of `seats` that can write it. Each goes on from where the one before stopped. */
export async function write(run: Run, seats: string[], order: WriteTask): Promise<Draft> {
  const { role, package: id } = order.assignment;
  const relay: { left?: Unfinished } = {};
  const { value } = await trySeatsOrPause(run, {
    role,
    package: id,
    seats,
    attempt: (scope, seat, guidance) =>
      writeAs(scope, seat, { ...order, guidance: guidanceOf(order, { guidance }) }, relay),
  });
  return value;
}

export async function writeAs(
  run: Run,
  seat: string,
  order: WriteTask,
  relay: { left?: Unfinished } = {},
): Promise<Attempt<Draft>> {
  const { assignment, fix } = order;
  const { role, package: id } = assignment;
  if (id) run.note('writing', { type: 'package.changed', package: id, state: 'writing', seat });
  const { left } = relay;
  const isResumed = left?.seat === seat && left.canGoOn;
  const earlier = order.followsUp && !left ? await earlierFor(run, seat) : undefined;
  const { session, builder } = isResumed ? left : begin(run, seat, order, left, earlier);
  builder.order = order;
  const news = new News(session, builder);
  const notes = new StageNotes(run, { seat, package: id }, session, builder);
  const isSequel = session.after !== undefined;

  const changed = isSequel && !isResumed ? await news.sinceLastReply(run) : '';
  const written = [...(fix?.draft.scaffold?.entries ?? []), ...(fix?.draft.changeset.entries ?? [])]
    .map(({ path }) => path)
    .sort();
  const wanted = isSequel
    ? [...(fix?.paths ?? []), ...written].filter((path) => !session.seen.get(path)?.whole)
    : [
        ...(fix?.paths ?? []),
        ...written,
        ...(assignment.outputs ?? []),
        ...(assignment.reads ?? []),
        ...builder.own.map(({ path }) => path),
      ];
  const room = roomFor(run, seat);
  const most = room * (isSequel ? SHOWN_AGAIN_SHARE : SHOWN_SHARE);
  const [project, files, isShellFree] = await Promise.all([
    projectContext(run),
    session.show(run, 'files', unique(wanted), session.staged, most, room * SHOWN_FILE_SHARE),
    hasFreeShell(run.root),
  ]);
  const rules = await news.rules(run, assignment.outputs);
  const shown = files && `These files are shown as they stand now:\n\n${files}`;
  const lent = order.lend?.(seat) ?? [];
  const guidance = guidanceOf(fix?.draft, order);
  const untold = showGuidance(sinceTold(guidance, session.told));
  session.told = guidance;
  const since = paragraphs(changed, rules, shown);
  const opening = earlier
    ? paragraphs(await followUpPrompt(run, earlier, since, isShellFree), assignment.brief)
    : sequelPrompt(order, since);

  const attempt = await runAgent(run, {
    seat,
    role,
    package: id,
    system: instructions((calling) =>
      paragraphs(assignment.charter, authorSystem(project, isShellFree, calling)),
    ),
    prompt: paragraphs(
      authorPrompt(project, run.request.prompt, order, isSequel ? rules : paragraphs(rules, shown)),
      left && !isResumed && takingOver(accountOf(left.session, room * SHOWN_FILE_SHARE)),
    ),
    closing: order.closing,
    sequel: isResumed ? paragraphs(rules, untold) : paragraphs(opening, untold, order.closing),
    session,
    tools: [
      ...fileTools(builder),
      dropChange(builder),
      shell(builder, news),
      addDependency(builder),
      ...lent,
    ].map((tool) => notes.around(tool)),
    corrections: CORRECTIONS,
    keep: (reply, scope) => notes.after(builder.take(scope, reply)),
    news: (scope) => news.betweenTurns(scope),
    async read(reply, scope) {
      const reading = await notes.after(builder.conclude(scope, reply));
      const unread = reading.ok && (await news.rules(scope));
      if (unread) return query(paragraphs(UNREAD_RULES, unread));
      if (reading.ok && role !== 'specialist' && (await hasUnheard(scope, reading.value))) {
        builder.askAnew();
        return query(STEERED);
      }
      if (!reading.ok || news.unmerged.length === 0) return reading;
      const caveat = `It overlaps your own edits to ${listOf(news.unmerged)}, so it must be redone before it can be delivered.`;
      return accept({ ...reading.value, caveats: [...(reading.value.caveats ?? []), caveat] });
    },
  });
  // A seat that never answered has nothing to pass on. Format 1 started every seat afresh.
  if (!attempt.ok && session.steps.length > 0 && run.format > 1)
    relay.left = { seat, session, builder, canGoOn: ['unavailable', 'timeout'].includes(attempt.miss.kind) };
  return attempt;
}

/** A repair continues the conversation in which the draft was written, if it goes to the same seat. */
function begin(
  run: Run,
  seat: string,
  order: WriteTask,
  left?: Unfinished,
  earlier?: Earlier,
): Pick<Unfinished, 'session' | 'builder'> {
  const draft = order.fix?.draft;
  const staged =
    left?.session.staged ??
    combine(order.inputs, draft?.scaffold ?? NO_CHANGES, draft?.changeset ?? NO_CHANGES);
  const goesOn = draft?.session?.seat === seat && !left && run.format > 1;
  const session = new AgentSession(staged, goesOn ? draft.session : earlier?.session);
  const builder = new DraftBuilder(order, seat, session);
  if (left) {
    builder.inherit(left.builder);
    session.tree = left.session.tree;
    session.installed.push(...left.session.installed);
    session.commands.push(...left.session.commands);
  }
  return { session, builder };
}
