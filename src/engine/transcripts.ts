// The conversations of a run, rebuilt from its log. A call records only what it adds, and what was sent once is sent
// again byte for byte: providers' caches depend on that.
import type { EventOf } from '../protocol/run/events.ts';
import { CARRIED, type CarriedSession } from '../protocol/run/request.ts';
import type { ToolSpec } from '../protocol/tool-spec.ts';
import { type Image, type ReplyParts, type StoredImage, type Turn, textsOf } from './ports/seats.ts';
import type { Blobs } from './ports/store.ts';
import type { Replay } from './replay.ts';

export type Recorded = Pick<EventOf<'call.started'>, 'after' | 'system' | 'tools' | 'messages'>;

export interface Prompt {
  system: string;
  tools?: ToolSpec[];
  turns: Turn[];
  bytes: number;
}

export class Transcripts {
  /** By the hash of their event, since a key is used again when its call is made anew. */
  private readonly known = new Map<string, Prompt>();
  private earlier: Promise<Recorded & { hash: string }> | undefined;

  constructor(
    private readonly replay: Replay,
    private readonly blobs: Blobs,
    private readonly carried?: CarriedSession,
  ) {}

  /** What the call with this key added. A conversation from an earlier run counts as one call, with its last reply. */
  async recorded(key: string | undefined): Promise<(Recorded & { hash: string }) | undefined> {
    if (key !== CARRIED || !this.carried) return this.replay.prompts.get(key ?? '');
    const hash = this.carried.conversation;
    this.earlier ??= this.text(hash).then((json) => ({ ...JSON.parse(json), hash }));
    return this.earlier;
  }

  /** The conversation up to and with this call's reply, as one record that another run can go on from. */
  async whole(key: string): Promise<Recorded | undefined> {
    const chain: Recorded[] = [];
    for (let link = await this.recorded(key); link; link = await this.recorded(link.after))
      chain.unshift(link);
    const [first] = chain;
    const { reply, turn } = this.replay.calls.get(key) ?? {};
    if (!first || !reply) return undefined;
    const last = { role: 'assistant' as const, blob: reply, turn };
    return {
      system: first.system,
      tools: first.tools,
      messages: [...chain.flatMap(({ messages }) => messages), last],
    };
  }

  /** All that the call with this key was sent. */
  async of(key: string): Promise<Prompt> {
    const unknown: (Recorded & { hash: string })[] = [];
    let event = await this.recorded(key);
    for (; event && !this.known.has(event.hash); event = await this.recorded(event.after))
      unknown.unshift(event);
    let prompt = event && this.known.get(event.hash);
    for (const added of unknown) {
      prompt = await this.extended(prompt, added);
      this.known.set(added.hash, prompt);
    }
    if (!prompt) throw new Error(`the call ${key} is not in the log`);
    return prompt;
  }

  async extended(earlier: Prompt | undefined, recorded: Recorded): Promise<Prompt> {
    const { bytes, turns, ...start } = earlier ?? (await this.opening(recorded));
    const added = await Promise.all(recorded.messages.map((message) => this.turnOf(message)));
    return {
      ...start,
      turns: [...turns, ...added],
      bytes: added.flatMap(textsOf).reduce((sum, text) => sum + Buffer.byteLength(text), bytes),
    };
  }

  async partsOf(turn: string | undefined): Promise<ReplyParts> {
    return turn ? JSON.parse(await this.text(turn)) : {};
  }

  private async opening(recorded: Recorded): Promise<Prompt> {
    const system = await this.text(recorded.system);
    const tools = recorded.tools ? await this.text(recorded.tools) : '';
    return {
      system,
      tools: tools ? JSON.parse(tools) : undefined,
      turns: [],
      bytes: Buffer.byteLength(system + tools),
    };
  }

  private async turnOf({ role, blob, images, turn, results }: Recorded['messages'][number]): Promise<Turn> {
    const loaded = results?.map(async ({ blob, images, ...result }) => ({
      ...result,
      text: await this.text(blob),
      images: await this.pictures(images),
    }));
    return {
      role,
      text: await this.text(blob),
      images: await this.pictures(images),
      ...(await this.partsOf(turn)),
      ...(loaded && { results: await Promise.all(loaded) }),
    };
  }

  private async text(hash: string): Promise<string> {
    return (await this.blobs.get(hash)).toString();
  }

  private pictures(images: StoredImage[] = []): Promise<Image[]> {
    return Promise.all(
      images.map(async ({ hash, mediaType }) => ({ mediaType, bytes: await this.blobs.get(hash) })),
    );
  }
}
