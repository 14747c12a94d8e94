// The palette's commands, and the buttons that lead to them.
import * as vscode from 'vscode';
import { ensureConfigFile } from '../../app/config-template.ts';
import { STATUS_LABELS } from '../../protocol/describe.ts';
import { GangError } from '../../protocol/problem.ts';
import type { RunSummary } from '../../protocol/report.ts';
import { isFinal } from '../../protocol/state.ts';
import type { Editor } from './editor.ts';
import { followWithProgress } from './follow.ts';
import { reporting, tell } from './messages.ts';
import { listRuns } from './runs-view.ts';

/** What a button passes: the run, and the request or changeset that the person saw beside it. */
export interface Target {
  run: string;
  id?: string;
  changeset?: string;
}

export function registerCommands(editor: Editor): vscode.Disposable {
  const { projects, reviews, panels } = editor;
  const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('gangOf8');

  /** A command about one run: the one it was given, the one under review, or one that the person picks. */
  const onRun =
    (verb: string, fits: (run: RunSummary) => boolean, act: (target: Target) => Promise<unknown>) =>
    async (given: unknown) => {
      const target = asTarget(given) ?? reviews.active ?? (await pickRun(editor, verb, fits));
      if (target) await act(target);
    };
  const carryOn = (operation: 'run.approve' | 'run.deny' | 'run.resume') => async (target: Target) => {
    const app = await projects.of(target.run);
    await followWithProgress(editor, app, await app.call(operation, target));
  };
  const stop =
    (operation: 'run.pause' | 'run.cancel') =>
    async ({ run }: Target) => {
      await (await projects.of(run)).call(operation, { run });
      await reviews.close(run);
    };
  const waits = ({ pending }: RunSummary): boolean => pending !== null;

  const commands: Record<string, (argument: unknown) => unknown> = {
    ask: (prompt) => start(editor, 'focused', prompt),
    goal: (prompt) => start(editor, 'goal', prompt),
    approve: onRun('approve', waits, carryOn('run.approve')),
    deny: onRun('deny', waits, carryOn('run.deny')),
    resume: onRun('resume', ({ resumable }) => resumable, carryOn('run.resume')),
    pause: onRun('stop', ({ status }) => status === 'running', stop('run.pause')),
    cancel: onRun('cancel', ({ status }) => !isFinal(status), stop('run.cancel')),
    review: onRun('review', waits, ({ run }) => reviews.open(run)),
    showRun: onRun(
      'show',
      () => true,
      ({ run }) => panels.open(run),
    ),
    refresh: () => projects.refresh(),
    async openConfig() {
      const file = await ensureConfigFile({
        configPath: settings().get<string>('configPath'),
        env: process.env,
      });
      await vscode.window.showTextDocument(vscode.Uri.file(file));
    },
    async useDemonstration() {
      await settings().update('backend', 'mock', vscode.ConfigurationTarget.Global);
      tell('Offline mock seats now answer, until you change the setting gangOf8.backend back.');
    },
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`gangOf8.${name}`, (argument) => reporting(() => run(argument))),
    ),
  );
}

async function start(editor: Editor, mode: 'focused' | 'goal', given: unknown): Promise<void> {
  const app = await editor.projects.current();
  const prompt = typeof given === 'string' ? given : await askForRequest(mode);
  if (prompt === undefined) return;
  const begun = await app.call('run.start', { prompt, mode });
  if (mode === 'goal') await editor.panels.open(begun.run);
  await followWithProgress(editor, app, begun, 0);
}

function askForRequest(mode: 'focused' | 'goal'): Thenable<string | undefined> {
  const wording =
    mode === 'goal'
      ? {
          title: 'Gang of 8: Start Goal',
          prompt: 'It is split into packages, built in parallel and reviewed.',
          placeHolder: 'Add a rate limiter with tests',
        }
      : {
          title: 'Gang of 8: Ask',
          prompt: 'One model answers or makes the change, and another checks it.',
          placeHolder: 'Ask a question, or for a change',
        };
  return vscode.window.showInputBox({ ...wording, ignoreFocusOut: true });
}

function asTarget(given: unknown): Target | undefined {
  if (typeof given === 'string') return { run: given };
  const { run, id, changeset } = (given ?? {}) as Partial<Target>;
  return typeof run === 'string' ? { run, id, changeset } : undefined;
}

async function pickRun(
  { projects }: Editor,
  verb: string,
  fits: (run: RunSummary) => boolean,
): Promise<Target | undefined> {
  const items = (await listRuns(projects)).filter(fits).map(({ run, title, status, pending }) => ({
    label: title,
    description: `${STATUS_LABELS[status]} · ${run}`,
    run,
    id: pending?.id,
  }));
  if (items.length === 0)
    throw new GangError('not_open', `There is no run to ${verb}.`, 'Start one with "Gang of 8: Ask".');
  return asTarget(await vscode.window.showQuickPick(items, { placeHolder: `Choose the run to ${verb}` }));
}
