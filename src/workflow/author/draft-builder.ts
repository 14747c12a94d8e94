// Gathers the replies of one author into a draft: its files, its builds, and which of them it offers.
import type { AgentSession } from '../../agent/session.ts';
import { ANNOUNCED, type Missed, missed } from '../../agent/task.ts';
import type { Addition } from '../../engine/ports/commands.ts';
import type { Run } from '../../engine/run.ts';
import { fingerprint } from '../../protocol/hash.ts';
import { paragraphs } from '../../protocol/text/markup.ts';
import { unique } from '../../protocol/text/words.ts';
import { type Changeset, combine, type Entry, seal } from '../../protocol/work/changeset.ts';
import { lookKey, normalPath } from '../../protocol/work/paths.ts';
import { type Action, isFileAction } from '../../replies/actions.ts';
import { isAnnouncement } from '../../replies/announcement.ts';
import { type Build, readBuilds } from '../../replies/builds.ts';
import { accept, query, type Reading, sendBack } from '../../replies/reading.ts';
import type { Reply } from '../../replies/reply.ts';
import { type Draft, producedBy, releasing } from '../draft.ts';
import { guidanceOf } from '../guidance.ts';
import { EditBuffer } from './edit-buffer.ts';
import { withoutRemarks } from './file-names.ts';
import { askAbout, type Slip, slipsIn, unappliedPatches } from './slips.ts';
import type { WriteTask } from './write-task.ts';

const MAX_COMMANDS = 30;

export class DraftBuilder {
  /** The dependencies that are to be added once the work is whole. */
  readonly additions: Addition[] = [];
  private readonly buffer: EditBuffer;
  private readonly promoted = new Set<string>();
  /** Undefined until this conversation speaks of builds. */
  private declared: Build[] | undefined;
  private answer = '';
  /** Its account is of work that has moved on since. */
  private isOutdated = false;
  private reminded = false;
  /** What the seat's typed changes are compared with, in looking for slips. */
  private start: Changeset;
  private readonly made: string[] = [];
  /** The files that were sent whole, and those whose blocks were made to carry markers. */
  private readonly sentWhole = new Set<string>();
  private readonly literal = new Set<string>();
  /** The reply in which the author was asked about slips. */
  private queried: Reply | undefined;

  constructor(
    public order: WriteTask,
    private readonly seat: string,
    private readonly session: AgentSession,
  ) {
    this.buffer = new EditBuffer(session, seat, order.assignment.outputs, order.mayTake);
    this.start = session.staged;
  }

  /** The staged entries that are this author's, and not those that it builds on. */
  get own(): Entry[] {
    const theirs = new Set(this.order.inputs.entries.map(({ path }) => path));
    return this.session.staged.entries.filter(({ path }) => !theirs.has(path));
  }

  /** Carries on the work of a seat that did not finish. */
  inherit(earlier: DraftBuilder): void {
    for (const path of earlier.buffer.touched) this.buffer.touched.add(path);
    this.made.push(...earlier.made);
    this.additions.push(...earlier.additions);
    this.declared = earlier.declared;
  }

  /** Stages changes that the author made by other means than typing, and returns those that were its to make. */
  absorb(changes: Entry[]): Entry[] {
    const theirs = new Set(this.order.inputs.entries.map(({ path }) => path));
    const mine = new Set(
      this.buffer.claim(changes.map(({ path }) => path).filter((path) => !theirs.has(path))),
    );
    const earlier = new Map(this.own.map(({ path, authors }) => [path, authors]));
    const kept = changes
      .filter(({ path }) => mine.has(path))
      .map((entry) => ({ ...entry, authors: unique([...(earlier.get(entry.path) ?? []), this.seat]) }));
    this.made.push(...kept.flatMap(({ next }) => next ?? []));
    this.restage(kept);
    return kept;
  }

  /** Replaces staged entries. What the seat saw of those files no longer holds. */
  restage(entries: Entry[]): void {
    const changed = { hash: '', entries };
    this.session.staged = combine(this.session.staged, changed);
    this.start = combine(this.start, changed);
    for (const { path } of entries) this.session.seen.delete(path);
  }

  /** Takes in a reply's actions, or returns what the author must put right. */
  async take(run: Run, written: Reply): Promise<string | undefined> {
    const reply = await withoutRemarks(run, written, this.session.staged, this.order.assignment.outputs);
    this.note(reply.actions);
    for (const path of reply.literal) this.literal.add(normalPath(path));
    const builds = readBuilds(reply.actions, this.order.assignment.outputs);
    if (builds.ok) this.declared = builds.value ?? this.declared;
    const complaint = await this.buffer.take(run, reply);
    if (builds.ok) return complaint;
    return `${builds.complaint}\n\n${complaint ?? 'Your other blocks are staged. Send only the BUILD and PRODUCES lines again.'}`;
  }

  /** The same for one tool call. */
  async takeCall(run: Run, actions: Action[]): Promise<string | undefined> {
    const builds = readBuilds(actions, this.order.assignment.outputs);
    if (!builds.ok) return builds.complaint;
    const [change] = actions.filter(isFileAction);
    const complaint = change && (await this.buffer.takeOne(run, change));
    if (complaint) return complaint;
    this.note(actions);
    const made = producedBy({ builds: builds.value });
    const others = (this.declared ?? []).filter(
      ({ produces }) => !produces.some((path) => made.includes(path)),
    );
    if (builds.value) this.declared = made.length > 0 ? [...others, ...builds.value] : [];
    return undefined;
  }

  private note(actions: Action[]): void {
    for (const action of actions) {
      if (action.kind === 'promote') this.promoted.add(normalPath(action.path));
      if (action.kind === 'artifact') this.sentWhole.add(lookKey(normalPath(action.path)));
    }
  }

  /** Its next final reply takes the place of the last. */
  askAnew(): void {
    this.isOutdated = true;
  }

  async conclude(run: Run, reply: Reply): Promise<Reading<Draft> | Missed> {
    const { assignment, fix } = this.order;
    const withdraws = this.buffer.onlyStrayed;
    const { touched } = this.buffer;
    const onlyShowed = this.queried !== undefined && touched.size === 0;
    // Asked whether it meant a reply, a model often just sends it again.
    const standsBy = this.queried && fingerprint(this.queried.actions) === fingerprint(reply.actions);
    const complaint = await this.take(run, standsBy ? { ...reply, actions: [] } : reply);
    const idle = touched.size === 0 && !this.declared;
    // A correction is often bare blocks, or an apology; the account of the work came with the first reply.
    if (this.answer === '' || (!complaint && idle && !this.queried)) this.answer = reply.answer;
    else if (this.isOutdated || (onlyShowed && !idle)) this.answer = reply.answer || this.answer;
    // The first account told of files that were then dropped, so the correction stands beside it.
    else if (withdraws && reply.answer !== this.answer) this.answer = paragraphs(this.answer, reply.answer);
    this.isOutdated = false;
    if (complaint) return sendBack(complaint);
    if (idle && isAnnouncement(reply.answer)) return ANNOUNCED;

    const { builds = [], built } = this.buildsNow();
    const produced = producedBy({ builds });
    const own = this.ownEntries(produced);
    const made = new Set([...touched, ...produced]);

    const unstaged = [...this.promoted].filter(
      (path) => !made.has(path) && !own.some((entry) => entry.path === path),
    );
    for (const path of unstaged) this.promoted.delete(path);
    if (unstaged.length > 0)
      return sendBack(
        `You promote ${unstaged.join(', ')}, which you have not written. Write it, or name what you did write.`,
      );

    const owed = fix ? [] : (assignment.outputs ?? []).filter((path) => !made.has(path));
    if (owed.length > 0 && !this.reminded) {
      this.reminded = true;
      return sendBack(
        `You still owe ${owed.join(', ')}. What you have sent is kept; send only what is missing. If a file that exists needs no change, say so.`,
      );
    }
    const absent = owed.filter((path) => own.length + produced.length === 0 || !this.session.seen.has(path));
    if (absent.length > 0) return missed('unusable', `It did not write ${absent.join(', ')}.`);

    const slips = await this.slips(run, own);
    const unasked = slips.filter(
      ({ kind, path, text }) =>
        !fix?.draft.caveats?.includes(text) && !(kind === 'marker' && this.literal.has(path)),
    );
    if (unasked.length > 0 && !this.queried) {
      this.queried = reply;
      return query(askAbout(unasked));
    }
    const caveats = slips.length > 0 ? unique(slips.map(({ text }) => text)) : undefined;
    return accept({ ...this.draftOf(own, builds, built), caveats });
  }

  /** Those of this conversation, and those that the author stood by earlier and that are still there. */
  private async slips(run: Run, own: Entry[]): Promise<Slip[]> {
    const { assignment, fix } = this.order;
    const { touched } = this.buffer;
    const said = paragraphs(
      run.request.prompt,
      ...guidanceOf(fix?.draft, this.order),
      fix?.faults,
      this.answer,
    );
    const began = new Map(this.start.entries.map(({ path, next }) => [path, next]));
    const bases = new Map(own.map(({ path, base }) => [path, base]));
    const known = fix?.draft.caveats ?? [];
    const slips: Slip[] = [];
    for (const entry of own) {
      const { path } = entry;
      const base = entry.base ?? bases.get(entry.from ?? '') ?? null;
      if (touched.has(path))
        slips.push(
          ...(await slipsIn(run, entry, began.get(path) ?? base, {
            whole: this.sentWhole.has(lookKey(path)),
            said,
          })),
        );
      if (known.some((text) => text.startsWith(path)))
        slips.push(
          ...(await slipsIn(run, entry, base, { whole: true, said: '' })).filter(({ text }) =>
            known.includes(text),
          ),
        );
    }
    const mayNeed = (path: string): boolean =>
      !touched.has(path) && (assignment.outputs?.includes(path) ?? true);
    return [...slips, ...(await unappliedPatches(run, this.answer, this.session.staged, mayNeed))];
  }

  /** A built file that the author has since typed or deleted is no longer one that it means to build. */
  private buildsNow(): Pick<Draft, 'builds' | 'built'> {
    const { staged } = this.session;
    const before = this.order.fix?.draft ?? { builds: undefined, built: undefined };
    if (!this.declared) return releasing(before, this.buffer.touched, staged);
    // Models repeat their BUILD lines from habit, and the build would overwrite the edit that they have just made.
    const wasBuilt = new Set(before.built ? producedBy(before) : []);
    const edited = staged.entries.filter(
      ({ path, next }) => next && wasBuilt.has(path) && this.buffer.touched.has(path),
    );
    const built = JSON.stringify(this.declared) === JSON.stringify(before.builds) ? before.built : undefined;
    return releasing({ builds: this.declared, built }, new Set(edited.map(({ path }) => path)), staged);
  }

  /** Without what a withdrawn build had made. */
  private ownEntries(produced: string[]): Entry[] {
    const { fix } = this.order;
    const withdrawn = producedBy(fix?.draft ?? {}).filter(
      (path) => !produced.includes(path) && !this.buffer.touched.has(path),
    );
    return this.own.filter(({ path }) => !withdrawn.includes(path));
  }

  private draftOf(own: Entry[], builds: Build[], built: Draft['built']): Draft {
    const { assignment, fix } = this.order;
    const { seat } = this;
    const promoted = new Set([...this.promoted].map(lookKey));
    const isPromoted = (path: string): boolean => promoted.has(lookKey(path));
    const before = fix?.draft;
    const holds = (entries: Entry[] = [], path: string): boolean =>
      entries.some((entry) => entry.path === path);
    // Either name of a rename offers both halves: the old name alone would only delete the file.
    const moved = new Set(
      own.flatMap(({ path, from }) => (from && (isPromoted(path) || isPromoted(from)) ? [path, from] : [])),
    );
    const isOffered = ({ path }: Entry): boolean =>
      promoted.size > 0 && !assignment.outputs
        ? isPromoted(path) || moved.has(path) || holds(before?.changeset.entries, path)
        : builds.length === 0 || !holds(before?.scaffold?.entries, path);

    const kept = own.filter((entry) => !isOffered(entry));
    const installed = unique([...(before?.installed ?? []), ...this.session.installed]);
    const additions = [...(before?.additions ?? []), ...this.additions];
    const cites = unique([...(before?.cites ?? []), ...this.session.seen.keys()]).filter((path) =>
      this.answer.includes(path.slice(path.lastIndexOf('/') + 1)),
    );
    const guidance = guidanceOf(before, this.order);
    const written = new Set(own.map(({ next }) => next));
    const made = unique([...(before?.made ?? []), ...this.made]).filter((hash) => written.has(hash));
    const commands = [...(before?.commands ?? []), ...this.session.commands];
    return {
      assignment,
      seat,
      authors: unique([...(before?.authors ?? []), seat]),
      answer: this.answer,
      changeset: seal(own.filter(isOffered)),
      guidance: guidance.length > 0 ? guidance : undefined,
      cites: own.length + builds.length === 0 && cites.length > 0 ? cites : undefined,
      scaffold: builds.length > 0 && kept.length > 0 ? seal(kept) : undefined,
      builds: builds.length > 0 ? builds : undefined,
      built: producedBy({ builds }).every((path) => holds(own, path)) ? built : undefined,
      additions: additions.length > 0 ? additions : undefined,
      installed: installed.length > 0 ? installed : undefined,
      made: made.length > 0 ? made : undefined,
      session: this.session.save(seat),
      formatting: before?.formatting,
      commands: commands.length > 0 ? commands.slice(-MAX_COMMANDS) : undefined,
      askedForProof: before?.askedForProof,
      tried: before?.tried,
      proofs: before?.proofs,
      retries: before?.retries,
      steers: before?.steers,
    };
  }
}
