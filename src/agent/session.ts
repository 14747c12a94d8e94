// One seat's conversation: where it stands in the log, the staged files, and what the seat has been shown.
import * as z from 'zod';
import type { Ran, UsedCommand } from '../engine/ports/commands.ts';
import type { Message } from '../engine/ports/seats.ts';
import { FileVersion, type SkillResult } from '../engine/ports/skills.ts';
import type { Run } from '../engine/run.ts';
import { Calling } from '../protocol/seats.ts';
import { cut } from '../protocol/text/cut.ts';
import { paragraphs } from '../protocol/text/markup.ts';
import type { Changeset } from '../protocol/work/changeset.ts';

/** What a draft keeps of its session, so that a repair can continue it from any process. */
export const SavedSession = z.object({
  seat: z.string(),
  /** The key of its last call. */
  after: z.string(),
  bytes: z.number(),
  turns: z.number(),
  seen: z.array(FileVersion),
  longResults: z.array(z.string()),
  ruleFiles: z.array(z.string()),
  standing: z.array(z.string()),
  told: z.array(z.string()),
  tree: z.string().optional(),
  calling: Calling.optional(),
  hasCalled: z.boolean().optional(),
});
export type SavedSession = z.infer<typeof SavedSession>;

const KEPT_OUTPUT_CHARS = 600;

interface Shown {
  shown: SkillResult[];
  skipped: string[];
  /** Those of the skipped files. Format 1 did not record them. */
  versions?: FileVersion[];
}

export class AgentSession {
  after: string | undefined;
  /** The size of the conversation up to and with the last reply. */
  bytes = 0;
  turns = 0;
  calling: Calling = 'text';
  /** It has made a call through its provider, so its text is only words. */
  hasCalled = false;
  readonly seen = new Map<string, FileVersion>();
  /** The blobs of results that were too long to show whole. A result's id is its place here, from 1. */
  longResults: string[] = [];
  /** The folders' rule files that it has been shown. */
  ruleFiles: string[] = [];
  /** Its work tree, once it has run a command there. */
  tree: string | undefined;
  /** Packages that it had installed into the run. */
  readonly installed: string[] = [];
  /** The commands that it ran. */
  readonly commands: UsedCommand[] = [];
  /** One line for each skill that it used, for whoever goes on without the conversation. */
  readonly steps: string[] = [];
  /** What must outlast a compaction word for word: the person's answers to it, and folders' rules. */
  standing: string[] = [];
  /** The person's guidance that it has been sent. */
  told: string[] = [];
  /** What it would have been sent next, had its seat not failed. */
  unsent: Message[] = [];

  constructor(
    public staged: Changeset,
    saved?: SavedSession,
  ) {
    if (!saved) return;
    const { seat, seen, ...rest } = structuredClone(saved);
    Object.assign(this, rest);
    for (const version of seen) this.see(version);
  }

  save(seat: string): SavedSession | undefined {
    const { after, bytes, turns, longResults, ruleFiles, standing, told, tree, calling, hasCalled } = this;
    if (after === undefined) return undefined;
    return structuredClone({
      seat,
      after,
      bytes,
      turns,
      seen: [...this.seen.values()],
      longResults,
      ruleFiles,
      standing,
      told,
      tree,
      calling,
      hasCalled,
    });
  }

  see(version: FileVersion): void {
    const before = this.seen.get(version.path);
    this.seen.set(version.path, {
      ...version,
      whole: version.whole || (before?.hash === version.hash && before.whole),
    });
  }

  noteCommand(command: string, { ending, tally, output }: Ran, on = this.staged.hash): void {
    const tests = tally?.finished && tally.passed + tally.failed > 0 ? tally : undefined;
    this.commands.push({
      command,
      ending,
      tests,
      output: cut(output, -KEPT_OUTPUT_CHARS, output.length),
      on,
    });
  }

  /** Lets the program that holds its conversation end. */
  release(run: Run): void {
    if (this.after !== undefined) run.release(this.after);
  }

  /** Its next call starts a new conversation, which has seen no file whole. */
  forget(run: Run): void {
    this.release(run);
    [this.after, this.bytes] = [undefined, 0];
    for (const [path, version] of this.seen) this.seen.set(path, { ...version, whole: false });
  }

  /** Those of `paths` that exist, for a prompt: `most` characters in all, and `each` of one file. It saves a paid turn. */
  async show(
    run: Run,
    key: string,
    paths: readonly string[],
    staged: Changeset,
    most: number,
    each = most,
  ): Promise<string> {
    if (paths.length === 0) return '';
    const {
      shown,
      skipped,
      versions = [],
    } = await run.step<Shown>(key, [paths, staged.hash], async ({ skills }, signal) => {
      const found: Required<Shown> = { shown: [], skipped: [], versions: [] };
      let room = most;
      for (const path of paths) {
        const result = await skills.use({ name: 'read_file', args: { path } }, staged, signal);
        if (!result.sighting) continue;
        if (result.text.length <= Math.min(room, each)) {
          found.shown.push(result);
          room -= result.text.length;
        } else {
          found.skipped.push(path);
          found.versions.push({ ...result.sighting, whole: false });
        }
      }
      return found;
    });
    for (const version of [...versions, ...shown.flatMap(({ sighting }) => sighting ?? [])])
      this.see(version);
    const rest =
      skipped.length > 0 && `Not shown, for space; use read_file if you need them: ${skipped.join(', ')}`;
    return paragraphs(...shown.map(({ text }) => text), rest);
  }
}
