// The commands for reviews of the person's own changes, for teams, and for what follows a deliberation.
import * as vscode from 'vscode';
import type { Target } from '../../../protocol/display/panel-messages.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import { GangError } from '../../../protocol/problem.ts';
import { goalFrom } from '../../../protocol/run/deliberation.ts';
import type { RunSummary } from '../../../protocol/run/report.ts';
import type { Editor } from '../editor.ts';
import { followWithProgress } from '../runs/follow.ts';
import { onRun } from '../runs/run-target.ts';
import { registerAll, tell } from '../ui/messages.ts';
import { askForText } from '../ui/text-box.ts';
import { pickCommit } from './pick-commit.ts';
import { folderOfRepository } from './repositories.ts';
import { startRun } from './start-commands.ts';

type Changes = InputOf<'run.start'>['changes'];

const NOTES = {
  reasons: 'Why?',
  rejected: 'What did you turn down?',
  risks: 'What risks do you accept?',
  questions: 'What is still open?',
};

export function registerGangCommands(editor: Editor): vscode.Disposable {
  const { projects } = editor;
  const answered = ({ status }: RunSummary): boolean => status === 'answered' || status === 'delivered';
  const review = (changes: Changes, repository?: vscode.SourceControl): Promise<void> =>
    startRun(
      editor,
      { mode: 'review', prompt: '', changes },
      folderOfRepository(repository, vscode.workspace.workspaceFolders),
    );

  return registerAll({
    reviewChanges: (repository?: vscode.SourceControl) => review({}, repository),
    reviewStaged: (repository?: vscode.SourceControl) => review({ staged: true }, repository),
    async reviewBranch(repository?: vscode.SourceControl) {
      const app = await projects.current(folderOfRepository(repository, vscode.workspace.workspaceFolders));
      const { branch } = await app.call('workspace.branch', {});
      const base = await vscode.window.showInputBox({
        title: 'Gang of 8: Review Branch',
        prompt: 'The branch or commit that it grew from',
        value: branch ?? '',
      });
      if (base) await review({ base }, repository);
    },
    async reviewCommits(repository?: vscode.SourceControl) {
      const app = await projects.current(folderOfRepository(repository, vscode.workspace.workspaceFolders));
      const commit = await pickCommit(app);
      if (commit) await review({ commit }, repository);
    },
    async runTeam() {
      const items = (await projects.current())
        .call('team.list', {})
        .then(({ teams }) => teams.map(({ name, description }) => ({ label: name, detail: description })));
      const team = (await vscode.window.showQuickPick(items, { title: 'Gang of 8: Run a Team' }))?.label;
      const prompt = team && (await askForText('team', { title: `Gang of 8: Ask the Team ${team}` }));
      if (prompt !== undefined) await startRun(editor, { team, prompt });
    },
    actOnPlan: onRun(editor, 'act on', answered, async ({ run }) => {
      const app = await projects.of(run);
      const { conclusion } = await app.call('run.show', { run });
      if (!conclusion?.actions.length)
        throw new GangError('usage', 'This run has no action plan.', 'Use "Gang of 8: Start Goal".');
      await startRun(
        editor,
        { mode: 'goal', prompt: goalFrom(conclusion), continues: run },
        vscode.Uri.file(app.folder),
      );
    }),
    decide: onRun(editor, 'record a decision on', answered, (target) => decide(editor, target)),
    exportDecision: async (run: string, decision: string) => {
      const app = await projects.of(run);
      await followWithProgress(editor, app, await app.call('decision.export', { decision }));
    },
  });
}

/** Escape at any optional step keeps what has been typed so far. */
async function decide({ projects }: Editor, { run }: Target): Promise<void> {
  const box = { title: 'Gang of 8: Record Decision', ignoreFocusOut: true };
  const choice = await askForText(`decide ${run}`, { ...box, prompt: 'What did you decide?' });
  if (choice === undefined) return;
  const notes: Record<string, string[]> = {};
  for (const [field, prompt] of Object.entries(NOTES)) {
    const typed = await vscode.window.showInputBox({
      ...box,
      prompt: `${prompt} Optional; separate several with semicolons.`,
    });
    if (typed === undefined) break;
    notes[field] = typed
      .split(';')
      .map((item) => item.trim())
      .filter(Boolean);
  }
  const { decision } = await (await projects.of(run)).call('decision.record', { run, choice, ...notes });
  tell('Recorded. Later runs are shown it where it bears on them.', {
    title: 'Save in the Project',
    command: 'gangOf8.exportDecision',
    arguments: [run, decision.id],
  });
}
