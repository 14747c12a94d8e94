// Runs commands on copies of the project: a fresh one for a gate, and a lasting one for an author.
import { mkdtemp, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Job, Ran, TreeJob, TreeRan } from '../engine/ports/commands.ts';
import type { Files, Machine } from '../engine/ports/services.ts';
import { messageOf } from '../protocol/problem.ts';
import { Masker } from '../protocol/text/secrets.ts';
import { unique } from '../protocol/text/words.ts';
import { NO_CHANGES } from '../protocol/work/changeset.ts';
import type { CommandsConfig } from '../protocol/work/command.ts';
import { Additions } from './add/additions.ts';
import { Installs } from './install.ts';
import { launchIn } from './launch.ts';
import { type Places, removeFolder } from './leftovers.ts';
import { maskWhole } from './output/mask-whole.ts';
import { Output } from './output/output.ts';
import { neverStarted, runBounded } from './run-bounded.ts';
import { ownCopies } from './supply/own-copies.ts';
import { capture } from './tree/capture.ts';
import { ProjectCopy } from './tree/copy.ts';
import { Unavailable } from './tree/originals.ts';
import { collectOutputs, expectOutputs } from './tree/outputs.ts';
import { renewRepository } from './tree/repository.ts';
import { type WorkTree, WorkTrees } from './tree/work-trees.ts';

/** Test suites use every core by themselves, and more at once would run them into their time limits. */
const inTurn = pLimit(2);

export class CommandRunner {
  readonly installs: Installs;
  readonly additions: Additions;
  readonly trees: WorkTrees;
  private readonly masker: Masker;
  private readonly copies = new Map<string, string[]>();

  constructor(
    private readonly files: Files,
    private readonly machine: Machine,
    private readonly places: Places,
    salt: string,
    private readonly lender?: string,
  ) {
    this.installs = new Installs(places.packages, files.project.root, machine);
    this.additions = new Additions(files, machine, this.installs, places.copies);
    this.masker = new Masker(salt);
    this.trees = new WorkTrees(places.trees, files, this.masker);
  }

  /** On a copy that holds only the project and the change, so that nothing left lying about can make a gate pass. */
  run(job: Job, config: CommandsConfig, signal: AbortSignal): Promise<Ran> {
    return inTurn(async () => {
      signal.throwIfAborted();
      const scratch = await realpath(await mkdtemp(this.places.copies));
      const copy = new ProjectCopy(join(scratch, 'project'), this.files, this.masker);
      try {
        await this.prepare({ scratch, copy }, { ...job, inputs: NO_CHANGES }, signal);
        await expectOutputs(copy.folder, job.produces);
        const ran = await this.runIn({ scratch, copy }, job, config, signal);
        return {
          ...ran,
          ...(await collectOutputs(this.files, copy.folder, ran.exit === 0 ? job.produces : [])),
        };
      } catch (error) {
        return notRun(error);
      } finally {
        await removeFolder(scratch);
      }
    });
  }

  runInTree(job: TreeJob, config: CommandsConfig, signal: AbortSignal): Promise<TreeRan> {
    return inTurn(async () => {
      signal.throwIfAborted();
      const tree = await this.trees.take(job.tree);
      const isRebuilt = job.isReused && tree.copy.held.size === 0;
      const nothing = { changes: [], takenBack: [], refreshed: [], isRebuilt };
      const refreshed = await this.prepare(tree, job, signal).catch(notRun);
      if (!Array.isArray(refreshed)) return { ...nothing, ...refreshed };
      const ran = await this.runIn(tree, job, config, signal);
      signal.throwIfAborted();
      try {
        const captured = await capture(tree.copy, job.staged, signal);
        this.trees.putBack(job.tree, tree);
        return { ...nothing, ...ran, ...captured, refreshed };
      } catch (error) {
        signal.throwIfAborted();
        return {
          ...nothing,
          ...ran,
          refreshed,
          takenBack: [`All that it changed, because ${messageOf(error)}.`],
        };
      }
    });
  }

  /** Returns the files that the person had changed since the copy's last command. */
  private async prepare(
    tree: WorkTree,
    { staged, inputs }: Pick<TreeJob, 'staged' | 'inputs'>,
    signal: AbortSignal,
  ): Promise<string[]> {
    const { copy } = tree;
    const isNew = copy.held.size === 0;
    const refreshed = await copy.sync(isNew ? inputs : staged, signal);
    // The commit holds all but the author's change. Otherwise `git checkout` would undo the person's edits.
    const base = (): string => `${copy.originals.hash} ${inputs.hash}`;
    if (tree.committed === base()) return refreshed;
    const hasChange = staged.hash !== inputs.hash;
    if (hasChange && !isNew) await copy.sync(inputs, signal);
    tree.committed = base();
    await renewRepository(copy.folder, this.machine, signal);
    if (hasChange) await copy.sync(staged, signal);
    return refreshed;
  }

  private async runIn(
    { scratch, copy }: WorkTree,
    job: Omit<Job, 'produces'> & Pick<TreeJob, 'timeout'>,
    config: CommandsConfig,
    signal: AbortSignal,
  ): Promise<Ran> {
    const { files, machine, installs, masker, lender } = this;
    const { listed } = copy.originals;
    const copiesIn = (shown: string[]): string[] => {
      const found =
        this.copies.get(shown.join()) ??
        // It may have had another name then.
        unique([files.project.root, lender ?? ''].flatMap((root) => ownCopies(root, listed, shown)));
      this.copies.set(shown.join(), found);
      return found;
    };
    const launch = await launchIn({ scratch, tree: copy.folder }, job, {
      project: { ...files.project, root: lender ?? files.project.root, list: async () => listed },
      copiesIn: lender ? copiesIn : undefined,
      machine,
      installs,
      // What was built since is the old tree's future.
      config: lender ? { ...config, share: [] } : config,
    });
    const output = new Output([copy.folder, scratch], (line) => masker.maskLine(line));
    const ran = await runBounded(
      { ...launch, onOutput: job.onOutput, wanted: job.timeout },
      config.timeout,
      signal,
      output,
    );
    const printed = output.whole;
    const whole =
      printed && (await files.blobs.put(await files.concealKeys(await maskWhole(masker, printed, signal))));
    return { ...ran, whole, produced: {} };
  }
}

function notRun(error: unknown): Ran {
  if (!(error instanceof Unavailable)) throw error;
  return neverStarted(`was not run: ${error.message.replace(/\.$/, '')}`);
}
