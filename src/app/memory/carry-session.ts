// Hands the lead's conversation on to a follow-up, so that it need not read again what it has read.
import { fingerprint } from '../../protocol/hash.ts';
import type { RunStart } from '../../protocol/run/events.ts';
import { CARRIED } from '../../protocol/run/request.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import type { Earlier } from '../../workflow/author/follow-up.ts';
import { showGuidance, sinceTold } from '../../workflow/guidance.ts';
import type { Context } from '../context.ts';
import { type Carried, carry, lastStep, leadsDraft } from './conversation.ts';
import { fateOf, findingsOf, undeliveredChange } from './thread.ts';

type Setting = Pick<RunStart, 'roster'> & Pick<RunStart['request'], 'mode' | 'from' | 'to'>;

const MODES = ['focused', 'auto', 'direct'];

/** Undefined where the conversation cannot go on. Seats are then told of it in a recap. */
export async function carrySession(
  context: Context,
  last: string,
  next: Setting,
): Promise<Carried | undefined> {
  const draft = MODES.includes(next.mode) && (await leadsDraft(context, last));
  if (!draft) return undefined;
  const { session } = draft;
  const { request, roster } = context.history.state(last).start;
  const gistOf = ({ mode, from, to, roster }: Setting): string => {
    const { kind, family, model, tools } = roster.find(({ id }) => id === session.seat) ?? {};
    return fingerprint([MODES.includes(mode), mode === 'direct', from, to, kind, family, model, tools]);
  };
  if (gistOf({ ...request, roster }) !== gistOf(next)) return undefined;

  const { rules } = (await lastStep(context, last, /^briefing$/)) as { rules: string };
  const report = context.history.report(last);
  const earlier: Earlier = {
    // Its folders' rules may have changed, so they are shown again. The recap holds the person's answers.
    session: { ...session, after: CARRIED, turns: 0, tree: undefined, told: [], ruleFiles: [], standing: [] },
    news: paragraphs(
      showGuidance(sinceTold(draft.guidance ?? [], session.told)),
      findingsOf(report),
      fateOf(report),
      await undeliveredChange(context, report),
    ),
    rules: fingerprint(rules),
  };
  return carry(context, last, session, earlier);
}
