// Reads a finished run's conversation, for another run to go on with.
import pLimit from 'p-limit';
import { Replay } from '../../engine/replay.ts';
import { Transcripts } from '../../engine/transcripts.ts';
import { sha256 } from '../../protocol/hash.ts';
import type { CarriedSession } from '../../protocol/run/request.ts';
import { saltOf } from '../../protocol/run/state.ts';
import { Masker } from '../../protocol/text/secrets.ts';
import { openBlobs } from '../../store/blobs.ts';
import { readTrim } from '../../store/trim-note.ts';
import { Offer } from '../../workflow/approval/offer.ts';
import type { Draft } from '../../workflow/draft.ts';
import type { Context } from '../context.ts';

type SavedSession = NonNullable<Draft['session']>;

const OFFER_KEY = /^(work|offer:\d+\/[\w-]+)$/;
const READ_AT_ONCE = 16;

export interface Carried {
  session: CarriedSession;
  salt: string;
  /** Every blob that it needs, since the earlier run may be deleted. */
  contents: (string | Uint8Array)[];
}

export async function lastStep({ history, store }: Context, run: string, key: RegExp): Promise<unknown> {
  const step = history.events(run).findLast((event) => event.type === 'step.finished' && key.test(event.key));
  if (step?.type !== 'step.finished') return undefined;
  if (!step.blob) return step.value;
  const blobs = openBlobs(store.run(run).blobs);
  return JSON.parse(String(await (step.encoding ? blobs.getGunzipped(step.blob) : blobs.get(step.blob))));
}

/** That of the run's last offer or answer, if its lead wrote it alone and the run has not been trimmed. */
export async function leadsDraft(
  context: Context,
  run: string,
): Promise<(Draft & { session: SavedSession }) | undefined> {
  if (!context.store.has(run) || readTrim(context.store.run(run))) return undefined;
  const [draft, another] = Offer.safeParse(await lastStep(context, run, OFFER_KEY)).data?.drafts ?? [];
  const session = draft?.assignment.role === 'lead' && !another && draft.session;
  return session ? { ...draft, session } : undefined;
}

/** `state` is what the next run's mode is given, and `more` are the blobs that it names beside the session's. */
export async function carry(
  { history, store }: Context,
  run: string,
  saved: SavedSession,
  state: object,
  more: string[] = [],
): Promise<Carried | undefined> {
  const [earlier, blobs] = [history.state(run), openBlobs(store.run(run).blobs)];
  const transcripts = new Transcripts(new Replay(history.events(run)), blobs, earlier.start.request.session);
  const conversation = await transcripts.whole(saved.after);
  const reply = conversation?.messages.at(-1);
  if (!conversation || !reply) return undefined;

  const salt = saltOf(earlier);
  const masked = new Masker(salt).mask(String(await blobs.get(reply.blob)));
  const named = conversation.messages.flatMap(({ blob, turn, images = [], results = [] }) => [
    ...[blob, turn, ...results.map((result) => result.blob)],
    ...[...images, ...results.flatMap((result) => result.images ?? [])].map(({ hash }) => hash),
  ]);
  const { system, tools } = conversation;
  const needed = new Set([
    system,
    tools,
    ...named,
    ...more,
    ...saved.longResults,
    ...saved.seen.map(({ hash }) => hash),
  ]);
  const stored = await pLimit(READ_AT_ONCE).map(
    [...needed].filter((hash) => hash !== undefined),
    (hash) => blobs.get(hash),
  );
  reply.blob = sha256(masked);
  const [talk, known] = [JSON.stringify(conversation), JSON.stringify(state)];
  return {
    session: { seat: saved.seat, conversation: sha256(talk), state: sha256(known) },
    salt,
    contents: [...stored, masked, talk, known],
  };
}
