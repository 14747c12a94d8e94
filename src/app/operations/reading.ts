// Looking at runs. The encodings are large, so they are loaded only where a file is read.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInProject } from '../../protocol/display/findings.ts';
import type { READING } from '../../protocol/operations/reading.ts';
import { GangError } from '../../protocol/problem.ts';
import { needsPerson } from '../../protocol/run/state.ts';
import { changeSoFar } from '../../protocol/work/change-so-far.ts';
import { fileChanges } from '../../protocol/work/changeset.ts';
import { openBlobs } from '../../store/blobs.ts';
import { describeTrim, readTrim } from '../../store/trim-note.ts';
import { requiredHashes, verifyBlobs } from '../../store/verify.ts';
import type { StoreContext } from '../context.ts';
import type { Handlers } from './handlers.ts';

export const reading: Handlers<keyof typeof READING, StoreContext> = {
  async 'run.list'({ pending, trials, tag, search }, { history }) {
    const all = await history.list();
    const runs = all
      .filter(({ trial }) => Boolean(trial) === trials)
      .filter(({ tags }) => !tag || tags.includes(tag))
      .filter((run) => !pending || run.pending !== null || needsPerson(run.status));
    const unlisted = all.flatMap(({ trial, spending }) => (trial && !trials ? spending : []));
    const spent = [...(await history.spent.read()), ...unlisted];
    return {
      runs: search ? await history.search.filter(runs, search) : runs,
      ...(spent.length > 0 && { removed_spending: spent }),
    };
  },

  async 'run.show'({ run }, context) {
    const report = context.history.report(run);
    if (!isInProject(report) || !report.check?.findings.length) return report;
    return (await import('../history/places.ts')).withPlaces(report, context);
  },

  async 'run.diff'({ run }, { history, store, root }) {
    const { gitPrefixOf, readableDiff } = await import('../history/diffs.ts');
    const report = history.report(run);
    const prefix = gitPrefixOf({ history, root }, run);
    const staged = readTrim(store.run(run)) ? undefined : changeSoFar(history.events(run));
    const soFar = staged && fileChanges(staged);
    const diff = await readableDiff(soFar ?? report.files, openBlobs(store.run(run).blobs), prefix);
    return { ...report, diff, soFar };
  },

  async 'run.audit'({ run, verify }, { history, store }) {
    // Reading the events checks their chain.
    const events = history.events(run);
    const verified = verify
      ? {
          events: events.length,
          blobs: await verifyBlobs(store.run(run), events),
          head: events.at(-1)?.hash ?? '',
        }
      : undefined;
    return { ...history.report(run), events, verified };
  },

  async 'run.blob'({ run, hash }, { store, history }) {
    const folder = store.run(run);
    const trim = readTrim(folder);
    const isAbsent = !existsSync(join(folder.blobs, hash));
    if (trim && isAbsent)
      throw new GangError(
        'not_found',
        describeTrim(trim),
        '"history" in the config says how long they are kept.',
      );
    if (isAbsent && !requiredHashes(history.events(run), trim).includes(hash))
      throw new GangError(
        'not_found',
        `The run ${run} has no stored file ${hash}.`,
        'Use a hash that its files or its events name.',
      );
    const { codec } = await import('../../workspace/codec.ts');
    const blobs = openBlobs(folder.blobs);
    const isGzipped = history
      .events(run)
      .some((event) => event.type === 'step.finished' && event.blob === hash && event.encoding);
    const bytes = await (isGzipped ? blobs.getGunzipped(hash) : blobs.get(hash));
    return { base64: bytes.toString('base64'), text: codec.decode(bytes) };
  },
};
