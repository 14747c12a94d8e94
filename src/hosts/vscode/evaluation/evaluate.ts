// Evaluate Seats: choose line-ups, see what it costs, and follow it to its report.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { describeEstimate, describeYield } from '../../../protocol/eval/describe.ts';
import type { EvalReport } from '../../../protocol/eval/report.ts';
import { toProblem } from '../../../protocol/problem.ts';
import { paragraphs } from '../../../protocol/text/markup.ts';
import { listOf } from '../../../protocol/text/words.ts';
import type { Editor } from '../editor.ts';
import { askForConsent } from '../start/consent.ts';
import { plain, registerAll, reporting } from '../ui/messages.ts';
import { EvaluationPage } from './page.ts';

const LOOK_MS = 300;

export function registerEvaluation(editor: Editor, extensionUri: vscode.Uri): vscode.Disposable {
  const page = new EvaluationPage(extensionUri, (app) => evaluate(app, page));
  return vscode.Disposable.from(
    page,
    registerAll({
      async evaluate() {
        const app = await editor.projects.current();
        const latest = await app.call('eval.show', {}).catch((error: unknown) => {
          if (toProblem(error).code !== 'not_found') throw error;
        });
        await (latest ? page.show(app, latest) : evaluate(app, page));
      },
    }),
  );
}

async function evaluate(app: App, page: EvaluationPage): Promise<void> {
  const lineups = await pickLineups(app);
  if (!lineups) return;
  const choice = { lineups, allowSandboxed: await askForConsent(app) };
  const plan = await withBar(app, 'Finding cases', app.call('eval.plan', choice));
  if (plan.estimate?.runs && !(await isWanted(plan))) return;
  page.show(app, await withBar(app, 'Evaluating', app.call('eval.run', choice)));
}

/** Empty where there is no seat to choose, which the evaluation then explains. */
async function pickLineups(app: App): Promise<string[] | undefined> {
  const { lineups: usual } = await app.call('eval.lineups', {});
  const seats = (await app.call('seat.list', {})).seats.filter(({ id }) => usual.includes(id));
  if (seats.length === 0) return [];
  const items = [
    ...seats.map(({ id, model }) => ({
      label: id,
      description: `alone${model ? `, with ${model}` : ''}`,
      picked: true,
    })),
    ...seats.flatMap((one) =>
      seats
        .filter((other) => other !== one)
        .map((other) => ({
          label: `${one.id}+${other.id}`,
          description: `${one.id}, checked by ${other.id}`,
          picked: usual.includes(`${one.id}+${other.id}`),
        })),
    ),
    ...(seats.length > 1 ? ['best-of-n', 'consensus', 'goal'] : []).map((label) => ({
      label,
      description: 'a mode, with every seat',
    })),
  ];
  const chosen = await vscode.window.showQuickPick(items, {
    title: 'Gang of 8: Evaluate Seats',
    placeHolder: "Which line-ups should redo this project's past commits?",
    canPickMany: true,
  });
  return chosen?.length ? chosen.map(({ label }) => label) : undefined;
}

async function isWanted(plan: EvalReport): Promise<boolean> {
  const { head, reasons } = describeYield(plan);
  const detail = paragraphs(
    plan.estimate && describeEstimate(plan.estimate),
    plan.cases.map(({ title }) => `• ${title}`).join('\n'),
    [head, ...reasons].join('\n'),
  );
  const question = `Evaluate ${listOf(plan.lineups.map(({ lineup }) => lineup))}?`;
  return Boolean(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Evaluate'));
}

function withBar<T>(app: App, title: string, work: Promise<T>): Thenable<T> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: `Gang of 8: ${title}`,
    cancellable: true,
  };
  return vscode.window.withProgress(options, (bar, token) => {
    token.onCancellationRequested(() => reporting(() => app.call('eval.stop', {})));
    let shown = 0;
    const look = async (): Promise<void> => {
      const { progress } = await app.call('eval.progress', {});
      const percent = progress ? (100 * progress.done) / Math.max(1, progress.total) : shown;
      bar.report({ message: progress ? plain(progress.text) : undefined, increment: percent - shown });
      shown = percent;
    };
    const timer = setInterval(() => void look().catch(() => {}), LOOK_MS);
    return work.finally(() => clearInterval(timer));
  });
}
