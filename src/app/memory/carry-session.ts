// Hands the lead's conversation on to a follow-up, so that it need not read again what it has read.
import pLimit from 'p-limit';
import { Replay } from '../../engine/replay.ts';
import { Transcripts } from '../../engine/transcripts.ts';
import { fingerprint, sha256 } from '../../protocol/hash.ts';
import type { RunEvent, RunStart } from '../../protocol/run/events.ts';
import { CARRIED, type CarriedSession } from '../../protocol/run/request.ts';
import { saltOf } from '../../protocol/run/state.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { Masker } from '../../protocol/text/secrets.ts';
import { openBlobs } from '../../store/blobs.ts';
import { readTrim } from '../../store/trim-note.ts';
import { Offer } from '../../workflow/approval/offer.ts';
import type { Earlier } from '../../workflow/author/follow-up.ts';
import { showGuidance, sinceTold } from '../../workflow/guidance.ts';
import type { Context } from '../context.ts';
import { fateOf, undeliveredChange } from './thread.ts';

const MODES = ['focused', 'auto', 'direct'];
const OFFER_KEY = /^(work|offer:\d+\/[\w-]+)$/;
const READ_AT_ONCE = 16;

export interface Carried {
  session: CarriedSession;
  salt: string;
  /** Every blob that it needs, since the earlier run may be deleted. */
  contents: (string | Uint8Array)[];
}

/** Undefined where the conversation cannot go on. Seats are then told of it in a recap. */
export async function carrySession(
  context: Context,
  last: string,
  next: Pick<RunStart, 'roster'> & Pick<RunStart['request'], 'mode' | 'from' | 'to'>,
): Promise<Carried | undefined> {
  const { history, store } = context;
  const [state, events] = [history.state(last), history.events(last)];
  const { request, roster } = state.start;
  const setting = ({ mode, from, to }: typeof next | typeof request): string =>
    fingerprint([MODES.includes(mode), mode === 'direct', from, to]);
  if (!MODES.includes(next.mode) || setting(request) !== setting(next) || readTrim(store.run(last)))
    return undefined;

  const blobs = openBlobs(store.run(last).blobs);
  const lastStep = async (fits: (key: string) => boolean): Promise<unknown> => {
    const step = events.findLast(
      (event): event is RunEvent & { type: 'step.finished' } =>
        event.type === 'step.finished' && fits(event.key),
    );
    if (!step?.blob) return step?.value;
    return JSON.parse(String(await (step.encoding ? blobs.getGunzipped(step.blob) : blobs.get(step.blob))));
  };
  const [draft, another] = Offer.safeParse(await lastStep((key) => OFFER_KEY.test(key))).data?.drafts ?? [];
  const saved = draft?.assignment.role === 'lead' && !another && draft.session;
  if (!saved) return undefined;
  const modelIn = (seats: typeof roster): string =>
    fingerprint(
      seats
        .filter(({ id }) => id === saved.seat)
        .map(({ kind, family, model, tools }) => [kind, family, model, tools]),
    );
  if (modelIn(roster) !== modelIn(next.roster)) return undefined;
  const conversation = await new Transcripts(new Replay(events), blobs, request.session).whole(saved.after);
  const reply = conversation?.messages.at(-1);
  if (!conversation || !reply) return undefined;

  const salt = saltOf(state);
  const masked = new Masker(salt).mask(String(await blobs.get(reply.blob)));
  const named = conversation.messages.flatMap(({ blob, turn, images = [], results = [] }) => [
    ...[blob, turn, ...results.map((result) => result.blob)],
    ...[...images, ...results.flatMap((result) => result.images ?? [])].map(({ hash }) => hash),
  ]);
  const needed = new Set([
    conversation.system,
    conversation.tools,
    ...named,
    ...saved.longResults,
    ...saved.seen.map(({ hash }) => hash),
  ]);
  const stored = await pLimit(READ_AT_ONCE).map(
    [...needed].filter((hash) => hash !== undefined),
    (hash) => blobs.get(hash),
  );
  reply.blob = sha256(masked);

  const { rules } = (await lastStep((key) => key === 'briefing')) as { rules: string };
  const report = history.report(last);
  const earlier: Earlier = {
    // Its folders' rules may have changed, so they are shown again. The recap holds the person's answers.
    session: { ...saved, after: CARRIED, turns: 0, tree: undefined, told: [], ruleFiles: [], standing: [] },
    news: paragraphs(
      showGuidance(sinceTold(draft.guidance ?? [], saved.told)),
      fateOf(report),
      await undeliveredChange(context, report),
    ),
    rules: fingerprint(rules),
  };
  const [talk, seen] = [JSON.stringify(conversation), JSON.stringify(earlier)];
  return {
    session: { seat: saved.seat, conversation: sha256(talk), state: sha256(seen) },
    salt,
    contents: [...stored, masked, talk, seen],
  };
}
