// Keeping the stored runs.
import { isUtf8 } from 'node:buffer';
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { HISTORY } from '../../protocol/operations/history.ts';
import { GangError } from '../../protocol/problem.ts';
import { EXPORTS, exportName } from '../../protocol/run/export-formats.ts';
import { normalPath } from '../../protocol/work/paths.ts';
import { openBlobs } from '../../store/blobs.ts';
import { removeRun } from '../../store/retention.ts';
import { loadConfig } from '../config/file.ts';
import { configPlace } from '../config/places.ts';
import { prune } from '../history/retention.ts';
import { removeTrees } from '../history/trees.ts';
import { threadOf } from '../memory/thread.ts';
import type { Handlers } from './handlers.ts';

export const history: Handlers<keyof typeof HISTORY> = {
  'run.thread': async ({ run }, parts) => ({ runs: threadOf(parts, run) }),

  async 'run.export'({ run, format }, parts) {
    const { exportWhole } = await import('../history/export/whole.ts');
    const unread: string[] = [];
    const base64 = (await exportWhole(parts, run, format, unread)).toString('base64');
    return {
      filename: exportName(run, format),
      mediaType: EXPORTS[format].mediaType,
      base64,
      unread: run ? undefined : unread,
    };
  },

  async 'run.file'({ run, path }, { history, store }) {
    const next = history.report(run).files.find((file) => file.path === normalPath(path))?.next;
    if (!next)
      throw new GangError(
        'not_found',
        `The run ${run} writes no file ${path}.`,
        `\`gang8 show ${run}\` lists its files.`,
      );
    const bytes = await openBlobs(store.run(run).blobs).get(next);
    // Never a type that a browser would run, since a seat wrote it.
    const mediaType =
      isUtf8(bytes) && !bytes.includes(0) ? 'text/plain; charset=utf-8' : 'application/octet-stream';
    return { filename: posix.basename(normalPath(path)), mediaType, base64: bytes.toString('base64') };
  },

  async 'run.delete'({ run }, parts) {
    const { store, history, host, feed } = parts;
    const { pending, spending = [] } = (await history.list()).find((summary) => summary.run === run) ?? {};
    if (pending || !(await removeRun(store.run(run))))
      throw new GangError('not_open', `The run ${run} is at work or waits for you.`, 'Cancel it first.');
    await history.spent.add(spending);
    await rm(join(host.stages ?? store.stages, run), { recursive: true, force: true });
    await removeTrees(parts, run);
    // A store from release 0.1.0 may have this cache, which would go on holding the run's title.
    await rm(join(store.folder, 'listing'), { force: true });
    feed.appended(run);
    return { run };
  },

  async 'run.prune'({ dryRun, megabytes }, parts) {
    const { history: policy } = await loadConfig(configPlace(parts.host), parts.host.env);
    return prune(parts, { ...policy, megabytes: megabytes ?? policy.megabytes }, dryRun);
  },
};
