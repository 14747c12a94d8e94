// @ts-check
// In an extension of your own, point this at your copy of the file.
/** @import { GangApi } from '../../src/hosts/vscode/api/gang-of-8.d.ts' */
const vscode = require('vscode');

/** @param {vscode.ExtensionContext} context */
exports.activate = async (context) => {
  /** @type {GangApi | undefined} */
  const gang = await vscode.extensions.getExtension('gang-of-8.gang-of-8')?.activate();
  if (gang?.version !== 1) throw new Error('This extension needs version 1 of the Gang of 8 API.');

  context.subscriptions.push(
    // A real one would send request.system and request.messages to a model.
    gang.registerSeatKind({
      id: 'example.canned',
      title: 'Canned replies',
      fault: ({ reply }) =>
        typeof reply === 'string' ? undefined : 'Give it "options.reply" in the config.',
      ask: ({ options }) => ({ text: String(options.reply), usage: { usd: 0 } }),
    }),

    gang.registerGate({
      id: 'example.no-debugger',
      check({ path, after }) {
        if (after === null || !/\.[jt]sx?$/.test(path)) return undefined;
        const line = after.split('\n').findIndex((text) => /^\s*debugger\b/.test(text)) + 1;
        return line > 0
          ? { outcome: 'failed', detail: `Line ${line} is a debugger statement. Remove it.` }
          : { outcome: 'passed' };
      },
    }),

    gang.registerRunAction({
      id: 'example.open-patch',
      title: 'Open as a Patch',
      when: ({ files }) => files.length > 0,
      async perform({ run }) {
        const { diff } = await gang.call('run.diff', { run });
        const document = await vscode.workspace.openTextDocument({ language: 'diff', content: diff });
        await vscode.window.showTextDocument(document);
      },
    }),

    gang.registerPanelSection({
      id: 'example.commit-message',
      title: 'Commit message',
      render: ({ title, files, check }) =>
        files.length > 0
          ? `**${title}**\n\nReviewed-by: ${check?.reviewers.join(', ') || 'nobody'}`
          : undefined,
    }),

    vscode.commands.registerCommand('example.greet', async () => {
      const { run } = await gang.call('run.start', { prompt: 'Write a greeting.', agent: 'Example' });
      let calls = 0;
      const events = await gang.subscribe(run, 0, ({ type }) => {
        if (type === 'call.started') vscode.window.setStatusBarMessage(`Example: call ${++calls}`, 5000);
      });
      const { status } = await gang.call('run.wait', { run }).finally(() => events.dispose());
      void vscode.window.showInformationMessage(`Example: the run is ${status.replace('_', ' ')}.`);
    }),
  );
};
