// One seat's verdict on a piece of work, from one session. What does not fit its window, it asks for.
import { runAgent } from '../../agent/run-agent.ts';
import { AgentSession } from '../../agent/session.ts';
import { roomForResults } from '../../agent/skills/read-output.ts';
import { hasFreeShell } from '../../agent/skills/run-command.ts';
import { type AgentTask, type Attempt, systemOf } from '../../agent/task.ts';
import { bytesOf, roomFor } from '../../agent/window.ts';
import type { UsedCommand } from '../../engine/ports/commands.ts';
import type { Run } from '../../engine/run.ts';
import { isTwin } from '../../policy/findings.ts';
import { bullets, paragraphs } from '../../protocol/text/markup.ts';
import { oneLine } from '../../protocol/text/words.ts';
import type { Changeset } from '../../protocol/work/changeset.ts';
import type { Finding } from '../../protocol/work/check.ts';
import { type Claim, readVerdict, reasonIn, type Verdict } from '../../replies/decisions/verdict.ts';
import { query, sendBack } from '../../replies/reading.ts';
import { placing } from './findings/placing.ts';
import { type Trials, triable } from './findings/reproduce.ts';
import { withoutRepeats } from './mechanical.ts';
import { Pages, sizeOf } from './pages.ts';
import type { Section } from './render-for-review.ts';
import { type Sides, trialShell } from './trial-shell.ts';

export interface ReviewTask
  extends Pick<AgentTask<Verdict>, 'seat' | 'role' | 'package' | 'system' | 'decision' | 'images'> {
  /** With few lines around each change if it `isBrief`. */
  sections(isBrief: boolean): Promise<Section[]> | Section[];
  /** What its reads see. */
  staged: Changeset;
  /** Absent if the work cannot be run. */
  sides?: Sides;
  trials?: Trials;
  /** Given where only grounded findings block. A FAIL whose findings could not is then sent back once. */
  locate?(run: Run, claim: Claim): Promise<Finding>;
  /** Told what it has found so far, which is worth having even if the seat is then lost. */
  keep?(findings: Claim[]): void;
  promptFor(shown: string): string;
  /** It is asked about this alone, and need not read the rest. */
  question?: { path?: string; text: string };
}

export interface Reviewed extends Verdict {
  /** The changed files that it was neither shown nor asked for. */
  unread: string[];
  /** What it gave up once its test was seen to pass. */
  withdrawn: Claim[];
  commands: UsedCommand[];
  /** Its last words. */
  reason: string;
}

/** Of a seat's room. The rest is for reading around. */
const OPENING_SHARE = 0.62;
const SMALLEST_SHOWN = 2000;
const TRY_THINGS =
  'Try what you suspect before you report it, and run the code as it was to see whether the change is the cause. Attach a test to each P1 and P2 that one can show. A line number may be rough, since the quote is looked up.';

/** How many bytes a first message to the seat may hold. */
export function roomOf(run: Run, seat: string): number {
  return roomFor(run, seat) * OPENING_SHARE;
}

export async function readWork(run: Run, task: ReviewTask): Promise<Attempt<Reviewed>> {
  const { seat, role, system, decision, images, sides, question, locate, trials } = task;
  const { pages, room, paths } = await pagesOf(run, task);
  const shown = pages.show(room, ({ attributes }) => !question?.path || attributes.path === question.path);
  const shell = sides && (await hasFreeShell(run)) ? [trialShell(sides)] : [];
  const tests = (shell.length > 0 && (await usualTests(run, task.staged))) || false;
  const session = new AgentSession(task.staged);
  /** Its verdicts so far. A finding stays unless it is restated, or withdrawn when asked. */
  let said: Verdict = { verdict: 'PASS', findings: [] };
  let doubted: Claim[] = [];
  let [replies, hasAskedForRest, reason] = [0, question !== undefined, ''];

  // Stored runs find its steps under this key.
  const attempt = await runAgent(run.scope('part:1'), {
    ...{ seat, role, system, decision, session, package: task.package },
    prompt: paragraphs(task.promptFor(shown), question?.text),
    closing: paragraphs(
      shell.length > 0 && TRY_THINGS,
      tests && `The project's tests are run with \`${tests}\`.`,
      'Give your verdict.',
    ),
    images: images?.length ? images : undefined,
    tools: [...shell, ...(pages.unread.length > 0 ? [pages.tool] : [])],
    corrections: 1,
    async news() {
      pages.note(session);
      return '';
    },
    async read(reply, scope) {
      const read = readVerdict(reply.answer);
      const isFirst = ++replies === 1;
      if (!read.ok) return read;
      const verdict = joined(said, read.value, doubted);
      task.keep?.(verdict.findings);
      if (locate) {
        const located = await Promise.all(read.value.findings.map((claim) => locate(scope, claim)));
        const { complaint, isSound } = placing(read.value, located, paths);
        if (complaint && (isFirst || !isSound)) return sendBack(complaint);
      }
      [said, reason] = [verdict, reasonIn(reply.answer)];
      if (!hasAskedForRest && pages.unread.length > 0) {
        hasAskedForRest = true;
        const rest = pages.show(roomForResults(run, seat));
        return query(
          paragraphs(
            'You have not seen all of the work. Your findings so far are kept.',
            rest,
            'Then give your verdict.',
          ),
        );
      }
      if (!trials || doubted.length > 0 || run.format === 1) return read;
      const tried = await Promise.all(
        triable(verdict.findings).map(async (claim) => ({ claim, ...(await trials(claim)) })),
      );
      const weak = tried.filter(({ reproduced }) => reproduced === false);
      doubted = weak.map(({ claim }) => claim);
      return weak.length > 0 ? query(askForBetterTests(weak)) : read;
    },
  });
  // A seat that is lost over a weak test has still given its verdict.
  if (!attempt.ok && doubted.length === 0) return attempt;
  const { findings } = said;
  const withdrawn = doubted.filter((claim) => !findings.some((other) => isTwin(claim, other)));
  return {
    ok: true,
    value: { ...said, unread: question ? [] : pages.unread, withdrawn, commands: session.commands, reason },
  };
}

function usualTests(run: Run, staged: Changeset): Promise<string | null> {
  return run.step('usual-tests', staged.hash, ({ commands }) => commands.usualTests(staged));
}

/** How many calls it takes to read all of the work. */
export async function callsFor(run: Run, task: ReviewTask): Promise<number> {
  const { room, size } = await pagesOf(run, task);
  return 1 + Math.ceil(Math.max(0, size - room) / roomForResults(run, task.seat));
}

async function pagesOf(
  run: Run,
  task: ReviewTask,
): Promise<{ pages: Pages; room: number; size: number; paths: string[] }> {
  const besides = bytesOf(systemOf(task, 'text') + task.promptFor(''));
  const room = Math.max(SMALLEST_SHOWN, roomOf(run, task.seat) - besides);
  const full = await task.sections(false);
  let sections = withoutRepeats(full);
  if (sizeOf(sections) > room) sections = withoutRepeats(await task.sections(true));
  const size = sizeOf(sections);
  const pageBytes =
    size <= room && !task.question ? room : Math.min(room, roomForResults(run, task.seat)) * 0.9;
  const paths = full.flatMap(({ attributes }) => attributes.path ?? []);
  return { pages: new Pages(sections, pageBytes), room, size, paths };
}

function joined(earlier: Verdict, now: Verdict, doubted: Claim[]): Verdict {
  const kept = earlier.findings.filter(
    (claim) => !doubted.includes(claim) && !now.findings.some((other) => isTwin(claim, other)),
  );
  const stillFails =
    earlier.verdict === 'FAIL' && (doubted.length === 0 || kept.some(({ severity }) => severity !== 'P3'));
  return { verdict: stillFails ? 'FAIL' : now.verdict, findings: [...kept, ...now.findings] };
}

function askForBetterTests(weak: (Pick<Finding, 'evidence'> & { claim: Claim })[]): string {
  return paragraphs(
    'The coordinator ran your tests on the work, and these pass, so they do not show the fault:',
    bullets(weak.map(({ claim, evidence = '' }) => `${oneLine(claim.claim, 200)}\n${evidence}`)),
    'Give your verdict again. Where the fault is real, restate the finding with a test that fails. Leave it out to withdraw it. Your other findings are kept.',
  );
}
