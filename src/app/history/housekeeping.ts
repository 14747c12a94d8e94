// What follows a run's finish: its export, where the config asks for one, and pruning. Neither can fail the run.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { HistoryConfig } from '../../protocol/config/history.ts';
import { toProblem } from '../../protocol/problem.ts';
import { exportName } from '../../protocol/run/export-formats.ts';
import { needsPerson, type RunState } from '../../protocol/run/state.ts';
import { loadConfig } from '../config/file.ts';
import { configPlace, expandPath } from '../config/places.ts';
import type { Context } from '../context.ts';
import { DAY_MS, prune } from './retention.ts';

export async function keepHouse(context: Context, { start, status }: RunState): Promise<void> {
  if (needsPerson(status)) return;
  const { host } = context;
  const place = configPlace({ configPath: host.configPath || start.config, env: host.env });
  // A config that cannot be read may ask to keep more than the defaults would.
  const { history: policy } = await loadConfig(place, host.env).catch(() => ({ history: undefined }));
  if (!policy) return;
  try {
    if (!start.trial) await exportFinished(context, start.run, policy, dirname(place.file));
  } catch (error) {
    // Whoever exports every run may trim them early, so nothing is pruned while exports fail.
    const hint = `Correct history.export, and use \`gang8 export ${start.run}\`.`;
    host.warn?.(`The run ${start.run} was not exported. ${toProblem(error).message} ${hint}`);
    return;
  }
  // Tidying that fails costs only space.
  await pruneDaily(context, policy).catch(() => {});
}

async function exportFinished(
  context: Context,
  run: string,
  policy: HistoryConfig,
  base: string,
): Promise<void> {
  if (!policy.export) return;
  const { exportRun } = await import('./export/export.ts');
  const folder = expandPath(policy.export.folder, context.host.env, base);
  await mkdir(folder, { recursive: true });
  const hasFiles = context.history.report(run).files.length > 0;
  for (const format of policy.export.formats) {
    if (!hasFiles && (format === 'zip' || format === 'patch')) continue;
    const temporary = join(folder, `.${randomUUID()}`);
    try {
      await writeFile(temporary, exportRun(context, run, format), { mode: 0o600 });
      await rename(temporary, join(folder, exportName(run, format)));
    } finally {
      await rm(temporary, { force: true });
    }
  }
}

/** And at once when the policy has changed. */
async function pruneDaily(context: Context, { export: _, ...policy }: HistoryConfig): Promise<void> {
  const [marker, followed] = [join(context.store.folder, 'trimmed'), JSON.stringify(policy)];
  const last = await stat(marker).catch(() => undefined);
  if (last && Date.now() - last.mtimeMs < DAY_MS && (await readFile(marker, 'utf8')) === followed) return;
  // On a full disk the marker cannot be written, and pruning is needed most.
  await writeFile(marker, followed).catch(() => {});
  await prune(context, policy);
}
