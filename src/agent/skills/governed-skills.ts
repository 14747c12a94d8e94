// The skills that are more than a look: they ask a person first, or judge what is staged.
import { bullets, paragraphs } from '../../protocol/text/markup.ts';
import { NO_CHANGES } from '../../protocol/work/changeset.ts';
import { describeGate } from '../../protocol/work/check.ts';
import { describeWhole } from './read-output.ts';
import { describeOutcome, runCommand } from './run-command.ts';
import { inScope } from './tool.ts';

export const runTests = inScope('run_tests', 'external', async (run, { args, seat, session }) => {
  const { staged } = session;
  const command =
    (typeof args.command === 'string' && args.command.trim()) ||
    (await run.step('usual', staged.hash, ({ commands }) => commands.usualTests(staged)));
  if (!command) return { ok: false, text: 'The project has no usual test command. Name one as "command".' };
  const outcome = await runCommand(run, {
    skill: 'run_tests',
    seat,
    command,
    why: `${seat} asks to run it.`,
    staged,
  });
  if (!outcome.denied) session.noteCommand(command, outcome);
  const whole = !outcome.denied && outcome.whole && describeWhole(session, outcome.whole);
  return { ok: !outcome.denied, text: paragraphs(describeOutcome(command, outcome), whole) };
});

export const checkFiles = inScope('check_files', 'read', async (run, { session: { staged } }) => {
  const results = await run.step('gates', staged.hash, ({ gates }, signal) =>
    gates.check({ changeset: staged, inputs: NO_CHANGES, partial: true, built: [], unbuilt: [] }, signal),
  );
  return { ok: true, text: bullets(results.map(describeGate)) || 'Nothing is staged.' };
});
