// Stages the file actions of one author's replies. A reply with a bad block is not half taken: its good blocks
// are held back, so that the author pays only to resend the bad ones, and nothing is staged until all are good.
import type { AgentSession } from '../../agent/session.ts';
import { roomForResults } from '../../agent/skills/read-output.ts';
import type { Run } from '../../engine/run.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { seal } from '../../protocol/work/changeset.ts';
import { lookKey, normalPath, pathKey } from '../../protocol/work/paths.ts';
import { type FileAction, isFileAction } from '../../replies/actions.ts';
import type { Reply } from '../../replies/reply.ts';
import { type StagingResult, stageActions } from './stage-actions.ts';

export class EditBuffer {
  /** Paths that an accepted action named. */
  readonly touched = new Set<string>();
  private held: FileAction[] = [];
  /** Paths whose blocks failed and have not been sent again. */
  private owed: string[] = [];
  private correcting = false;
  /** All that was wrong was writing outside the outputs, which is put right by leaving those blocks out. */
  onlyStrayed = false;

  constructor(
    private readonly session: AgentSession,
    private readonly seat: string,
    private outputs: string[] | undefined,
    private readonly mayTake: (paths: string[]) => string[] = () => [],
  ) {}

  /** Stages what the reply writes, or returns what the author must put right. */
  async take(run: Run, reply: Reply): Promise<string | undefined> {
    const sent = reply.actions.filter(isFileAction);
    if (sent.length + reply.flaws.length === 0 && !this.onlyStrayed) {
      return this.correcting ? 'Your blocks are still not staged. Send the corrected blocks.' : undefined;
    }
    const resent = new Set([
      ...sent.flatMap(pathsOf),
      ...reply.flaws.flatMap(({ path }) => (path ? [normalPath(path)] : [])),
    ]);
    const actions = [...this.held.filter((action) => !supersedes(sent, resent, action)), ...sent];
    const { rejections, ...result } = await this.stage(run, actions, sent);

    const rejected = (...kinds: string[]): string[] =>
      unique(
        rejections
          .filter(({ kind }) => kinds.includes(kind))
          .map(({ index }) => normalPath(actions[index]?.path ?? '')),
      );
    const forgotten = this.owed.filter((path) => !resent.has(path));
    const faults = [
      ...unique(reply.flaws.map(({ message }) => message)),
      ...rejections.map(({ message }) => message),
      ...forgotten.map((path) => `${path}: its block failed earlier and you have not sent it again.`),
    ];
    const strays = rejections.filter(({ index }) => this.isStray(actions[index]));
    this.correcting = faults.length > 0;
    this.onlyStrayed = this.correcting && strays.length === faults.length;
    if (!this.correcting) {
      this.apply(result, actions);
      [this.held, this.owed] = [[], []];
      return undefined;
    }

    const flawed = reply.flaws.flatMap(({ path }) => (path ? [normalPath(path)] : []));
    const failed = new Set([...flawed, ...rejected('unseen', 'mendable', 'barred')]);
    // A flaw with no path may have cut any block short, so none of that reply is trusted.
    const trusted = reply.flaws.every(({ path }) => path) ? actions : this.held;
    this.held = trusted.filter((action) => !failed.has(normalPath(action.path)));
    this.owed = unique([...forgotten, ...flawed, ...rejected('unseen', 'mendable')]);
    const kept = unique(this.held.map(({ path }) => path));
    return paragraphs(
      faults.join('\n'),
      await this.showUnseen(run, rejected('unseen')),
      kept.length > 0 && `Your blocks for ${kept.join(', ')} are fine and are kept; do not send them again.`,
      strays.length > 0 &&
        'Blocks outside your outputs are dropped. Do not send them again; if such a file needs a change, say so in words.',
      this.onlyStrayed
        ? 'Then give your final reply.'
        : 'No failed file was changed at all. Send all the blocks for each of them again, corrected.',
    );
  }

  /** Stages one action, or returns why not. Nothing is held back or owed, since its result says how it went. */
  async takeOne(run: Run, action: FileAction): Promise<string | undefined> {
    // A seat that calls tools can no longer correct its blocks.
    [this.held, this.owed, this.correcting, this.onlyStrayed] = [[], [], false, false];
    const {
      rejections: [rejection],
      ...result
    } = await this.stage(run, [action], [action]);
    if (!rejection) {
      this.apply(result, [action]);
      return undefined;
    }
    const unseen = rejection.kind === 'unseen' ? [normalPath(action.path)] : [];
    return paragraphs(
      rejection.message.replace(/^\w+ /, 'Nothing was done to '),
      await this.showUnseen(run, unseen),
    );
  }

  /** Those of `paths` that the author may write. They count as touched. */
  claim(paths: string[]): string[] {
    this.outputs &&= unique([...this.outputs, ...this.mayTake(paths)]);
    const own = new Set(this.outputs?.map(lookKey));
    const claimed = paths.filter((path) => !this.outputs || own.has(lookKey(path)));
    for (const path of claimed) this.touched.add(path);
    return claimed;
  }

  private stage(run: Run, actions: FileAction[], sent: FileAction[]): Promise<StagingResult> {
    this.outputs &&= unique([...this.outputs, ...this.mayTake(sent.flatMap(pathsOf))]);
    const { seat, session, outputs } = this;
    const request = { seat, actions, staged: session.staged, seen: [...session.seen.values()], outputs };
    return run.step('stage', request, (services) =>
      stageActions(services, { ...request, salt: run.salt, prompt: run.request.prompt }),
    );
  }

  private apply({ staged, sightings, gone }: Omit<StagingResult, 'rejections'>, actions: FileAction[]): void {
    const { session } = this;
    const kept = gone ? session.staged.entries.filter(({ path }) => !gone.staged.includes(path)) : [];
    session.staged = seal([...kept, ...staged.entries]);
    for (const path of gone?.sightings ?? [...session.seen.keys()]) session.seen.delete(path);
    for (const sighting of sightings) session.seen.set(sighting.path, sighting);
    for (const path of actions.flatMap(pathsOf)) this.touched.add(path);
    // A name that was typed by eye stands for the real one, and for the plan's.
    const typed = new Set(actions.flatMap(pathsOf).map(lookKey));
    const known = [...session.staged.entries.map(({ path }) => path), ...(this.outputs ?? [])];
    for (const path of known) if (typed.has(lookKey(path))) this.touched.add(path);
  }

  /** One that the author has deleted is shown as it was. */
  private showUnseen(run: Run, paths: string[]): Promise<string> {
    const entries = this.session.staged.entries.filter(
      ({ path, next }) => next !== null || !paths.includes(path),
    );
    return this.session.show(run, 'unseen', paths, seal(entries), roomForResults(run, this.seat));
  }

  private isStray(action: FileAction | undefined): boolean {
    const { outputs } = this;
    if (!action || !outputs) return false;
    // A path that differs only in case is a slip of the pen, and its block is still owed.
    const own = outputs.map(pathKey);
    return pathsOf(action).every((path) => !own.includes(pathKey(path)));
  }
}

/** A new block for a path replaces the held one. A held rename stays unless it is itself sent again. */
function supersedes(sent: FileAction[], resent: Set<string>, held: FileAction): boolean {
  if (held.kind !== 'rename') return resent.has(normalPath(held.path));
  return sent.some((action) => action.kind === 'rename' && normalPath(action.path) === normalPath(held.path));
}

function pathsOf(action: FileAction): string[] {
  return (action.kind === 'rename' ? [action.path, action.to] : [action.path]).map(normalPath);
}
