// The one question before a project's first run, so that the person can walk away from it.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { GangError, toProblem } from '../../../protocol/problem.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { ALLOW_SANDBOXED, SANDBOXED_COVERS } from '../../../protocol/work/command.ts';
import { warn } from '../ui/messages.ts';

const ALLOW = 'Allow All';

export async function startWithConsent(app: App, input: InputOf<'run.start'>): Promise<RunReport> {
  // The answer is about this project, not another folder that the run delivers to.
  const mayAsk = (input.to ?? '.') === '.';
  const allowSandboxed = mayAsk ? await askForConsent(app) : undefined;
  return app.call('run.start', allowSandboxed === undefined ? input : { ...input, allowSandboxed });
}

/** Asks if that is due. It returns the answer only where it could not be kept. */
export async function askForConsent(app: App): Promise<boolean | undefined> {
  if (!(await app.call('consent.show', {})).due) return undefined;
  const detail = paragraphs(
    SANDBOXED_COVERS,
    `Your answer for ${app.folder} is kept in your config, under commands.perProject.`,
  );
  const chosen = await vscode.window.showInformationMessage(
    `${ALLOW_SANDBOXED}?`,
    { modal: true, detail },
    // First, and so the default: the Enter that sent the request must not give consent by repeating.
    'Ask Each Time',
    ALLOW,
  );
  if (!chosen) throw new GangError('cancelled', 'No run was started.', 'Ask again when you are ready.');
  const allowSandboxed = chosen === ALLOW;
  try {
    await app.call('consent.set', { sandboxed: allowSandboxed ? 'allow' : 'ask' });
  } catch (error) {
    warn(`${toProblem(error).message} It holds for this run only.`);
    return allowSandboxed;
  }
  return undefined;
}
