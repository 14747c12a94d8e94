// Looking at runs.
import type { READING } from '../../protocol/operations/reading.ts';
import { needsPerson } from '../../protocol/state.ts';
import { unifiedDiff } from '../../protocol/unified-diff.ts';
import { openBlobs } from '../../store/blobs.ts';
import { verifyBlobs } from '../../store/verify.ts';
import { codec } from '../../workspace/codec.ts';
import type { Handlers } from './handlers.ts';

export const reading: Handlers<keyof typeof READING> = {
  async 'run.list'({ pending, tag }, { history }) {
    const runs = (await history.list()).filter(({ tags }) => !tag || tags.includes(tag));
    return { runs: pending ? runs.filter((run) => run.pending !== null || needsPerson(run.status)) : runs };
  },

  'run.show': async ({ run }, { history }) => history.report(run),

  async 'run.diff'({ run }, { history, store }) {
    const report = history.report(run);
    const blobs = openBlobs(store.run(run).blobs);
    const textOf = async (hash: string | null): Promise<string | null> =>
      hash ? codec.decode(await blobs.get(hash)) : '';
    let diff = '';
    for (const file of report.files)
      diff += unifiedDiff(file, await textOf(file.base), await textOf(file.next));
    return { ...report, diff };
  },

  async 'run.audit'({ run, verify }, { history, store }) {
    // Reading the events checks their chain.
    const events = history.events(run);
    const verified = verify
      ? {
          events: events.length,
          blobs: await verifyBlobs(store.run(run).blobs, events),
          head: events.at(-1)?.hash ?? '',
        }
      : undefined;
    return { ...history.report(run), events, verified };
  },

  async 'run.blob'({ run, hash }, { store }) {
    const bytes = await openBlobs(store.run(run).blobs).get(hash);
    return { base64: bytes.toString('base64'), text: codec.decode(bytes) };
  },
};
