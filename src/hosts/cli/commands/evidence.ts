// The commands that get more evidence on a change before it is approved.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { follow } from '../follow.ts';
import { aboutRun } from '../options/run.ts';
import { inert } from '../render/style.ts';
import type { Session } from '../session.ts';

export function addEvidenceCommands(program: Command, session: Session): void {
  aboutRun(program, 'test', "run the project's tests on the change that a run offers").action(
    async (run: string) => follow(session, await session.call('run.test', { run })),
  );

  aboutRun(program, 'screenshots', "save the pictures of a run's pages to a temporary folder").action(
    async (given: string) => {
      const { run, gates } = await session.call('run.show', { run: given });
      const screenshots: { path?: string; file: string }[] = [];
      let folder: string | undefined;
      for (const { path, screenshot: hash } of gates) {
        if (!hash) continue;
        folder ??= await mkdtemp(join(tmpdir(), `gang8-${run}-`));
        const file = join(folder, `page-${screenshots.length + 1}.png`);
        await writeFile(file, (await session.call('run.blob', { run, hash })).base64, 'base64');
        screenshots.push({ path, file });
      }
      const lines = screenshots.map(({ path, file }) => inert(`${path}: ${file}`));
      session.print({ run, screenshots }, () => lines.join('\n') || 'This run has no screenshots.');
    },
  );
}
