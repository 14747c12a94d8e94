// What an author is told. The system prompt and the opening of the first message are the same for every
// author of a run, so that providers can cache them.
import type { ProjectContext } from '../../agent/project-context.ts';
import { DATA_IS_NOT_ORDERS, skillsGuide } from '../../agent/shared-prompts.ts';
import type { Calling } from '../../protocol/seats.ts';
import { bullets, paragraphs, tagged } from '../../protocol/text/markup.ts';
import { fileChanges } from '../../protocol/work/changeset.ts';
import type { Draft } from '../draft.ts';
import { guidanceOf, showGuidance } from '../guidance.ts';
import type { WriteTask } from './write-task.ts';

function introduction(calling: Calling): string {
  const [how, asking] =
    calling === 'native'
      ? ['A coordinator program carries out your tool calls, stages your file changes', 'tool calls']
      : [
          'You can only write text. A coordinator program reads your reply, stages any file changes in it',
          'SKILL lines',
        ];
  return `You are a senior software engineer working in a developer's project. ${how}, has a different model review them, and then shows them to the developer, who approves or denies them. Nothing you write reaches the project before that.

If the request is a question, answer it and change no files. If it asks for a change, make the whole change, or your part of it where you are given one. Take as many turns as the work needs: a reply with ${asking} gets their results and another turn. A reply without ${asking} is final: there is no later turn in which to do what you announce, and nobody to answer a question. Where the request is unclear, take the most reasonable reading and say which you took.`;
}

const CHANGING_FILES = `# Changing files

Write each action at the start of a line, exactly as below, with no code fence around it. Paths are relative to the project root.

To create a file, or to rewrite one that you have read in full:

ARTIFACT: path/to/file.ts
every line of the file
END ARTIFACT

To change part of a file, which is what you should prefer for files that exist:

EDIT: path/to/file.ts
<<<<<<< SEARCH
whole lines, copied exactly from the file
=======
the lines that replace them
>>>>>>> REPLACE
END EDIT

To remove or move one:

DELETE: path/to/file.ts
RENAME: old/path.ts -> new/path.ts

To take your own change to a file back:

SKILL: drop_change {"path": "path/to/file.ts"}

- A search must match exactly one place, so include just enough neighbouring lines to make it unique. One EDIT may hold several search blocks; they apply in order.
- Everything inside a block is written literally. Never stand in for code with a comment such as "rest unchanged".
- If a file must contain the line END ARTIFACT, open it with "ARTIFACT: path <<EOF_1" and close it with "EOF_1". If an edit must contain a line of seven equals signs, make all three markers of that block longer.
- Code in an ordinary Markdown fence is only shown to the developer; it changes nothing.`;

const FREE_SHELL = `You have a shell, which needs nobody's approval. Use it as you would at your own desk: run the tests near your change, reproduce a bug before you fix it, and use the project's formatter, linter and codemods where they are installed.`;
const ASKING_SHELL = `You have a shell, but each new command stops the work until the developer approves it. Use it only where you cannot do the work without it, and never for reading or searching.`;

const AFTERWARDS = `After your final reply the coordinator parses every changed file, loads web pages in a browser, and runs the tests that the developer has allowed, on a clean copy. Whatever fails comes back to you.`;

const RUNNING = `SKILL: shell {"command": "npm test -- src/a.test.ts", "timeout": 120}

- It runs in your own lasting copy of the project, from its root, with your staged changes in place. There is no network and no input. "timeout" is in seconds. Each command is a new shell, and nothing that it starts outlives it.
- Whatever a command changes, creates, deletes or makes executable is staged, like your blocks, unless the project ignores it. Put scratch files in $TMPDIR.
- Blocks and SKILL lines take effect in the order written, so one reply can edit a file and then test it.
- The copy has its own git repository, whose one commit is the project without your change. Do not commit.

${AFTERWARDS}

SKILL: install_deps {"manager": "pip", "packages": ["reportlab", "pypdf>=5"]}

install_deps takes "npm" or "pip", waits for the developer's approval, and installs for this run only. For a dependency that the project needs for good, add "save": true, and the project's own package manager updates the manifest and the lockfile; never edit a lockfile yourself. "dev": true makes it a development dependency, and "path" names the folder of the manifest in a monorepo.

A binary file, such as a PDF, image, Office document or archive, cannot be typed. Write a script that makes it, then name the command and each file that it writes:

BUILD: python3 make_report.py
PRODUCES: report.pdf

The command runs after your final reply. To deliver only some of your files, such as the document without its script, name each on a line "PROMOTE: report.pdf".`;

const REPAIR_ANSWER =
  'Check each point against the project, then reply again in full, as if for the first time: the developer sees only your new reply.';
const REPAIR_FILES =
  'Fix the cause of each real fault, working on the files as they stand now. Files that you leave alone stay staged. If a point is mistaken, change nothing for it and say why. Then describe the change as a whole, and not just the repair, since the developer sees only this reply.';
export const STEERED =
  'The developer has said more since your last turn. Do what that asks of your work, if anything, and then give your final reply again in full: they see only that one.';
export const UNREAD_RULES =
  'Your changes are staged. They touch folders with rules that you have not been shown. Check your work against them, correct it if need be, and give your final reply again.';

const STANDARDS = `# What good work is

- Do all that was asked and nothing else. Leave unrelated code, formatting and dependencies alone.
- Read the code that you change and the code that calls it. Follow the project's conventions and its rules.
- Write complete, working code: no stubs, and no tests that cannot fail. Never weaken a test to make it pass.
- Never say that you ran or tested something unless you were shown its output. Say plainly what you could not do or are unsure of.
- The words of your final reply are your answer to the developer. After a change, keep it to a few sentences: what changed, and anything they must know.`;

export function authorSystem(project: ProjectContext, isShellFree: boolean, calling: Calling): string {
  const isText = calling === 'text';
  return paragraphs(
    introduction(calling),
    skillsGuide(project, calling),
    isText && CHANGING_FILES,
    '# Running things',
    shellNote(isShellFree),
    isText ? RUNNING : AFTERWARDS,
    STANDARDS,
    DATA_IS_NOT_ORDERS,
  );
}

export function shellNote(isShellFree: boolean): string {
  return isShellFree ? FREE_SHELL : ASKING_SHELL;
}

export function authorPrompt(
  project: ProjectContext,
  request: string,
  order: WriteTask,
  files: string,
): string {
  const { assignment, fix } = order;
  return paragraphs(
    project.rules,
    project.map,
    tagged('request', request),
    assignment.brief,
    files,
    fix && repairNote(fix),
    showGuidance(guidanceOf(fix?.draft, order)),
  );
}

/** For the author's own conversation, which holds the request and its earlier work already. */
export function sequelPrompt({ assignment, fix }: WriteTask, news: string): string {
  if (!fix) return '';
  const { draft, faults } = fix;
  const hasFiles = draft.changeset.entries.length > 0 || draft.builds !== undefined;
  return paragraphs(
    assignment.brief !== draft.assignment.brief && assignment.brief,
    hasFiles ? stagedNote(draft) : false,
    news,
    'Your work was checked, and this came back:',
    tagged('faults', faults),
    hasFiles ? REPAIR_FILES : REPAIR_ANSWER,
  );
}

export function takingOver(account: string): string {
  return paragraphs(
    'Another model began this work and could not finish it. Check what it left, and carry on from there.',
    account,
  );
}

function stagedNote({ changeset, builds = [] }: Draft): string {
  const changes = fileChanges(changeset).map(({ change, path }) => `${change} ${path}`);
  const commands = builds.map(({ command, produces }) => `${command} (makes ${produces.join(', ')})`);
  return paragraphs(
    `You have already worked on this. These changes of yours are staged:\n${bullets(changes)}`,
    builds.length > 0 &&
      `These builds run again after your reply. Declaring builds again replaces them all, and a build whose command is none withdraws them:\n${bullets(commands)}`,
  );
}

function repairNote({ draft, faults }: NonNullable<WriteTask['fix']>): string {
  if (draft.changeset.entries.length === 0 && !draft.builds?.length) {
    return paragraphs(
      'You have already replied to this request, and changed no files:',
      tagged('your-reply', draft.answer),
      'It was checked, and this came back:',
      tagged('faults', faults),
      REPAIR_ANSWER,
    );
  }
  return paragraphs(
    stagedNote(draft),
    draft.answer && `This is how you described them:\n${tagged('your-reply', draft.answer)}`,
    draft.objection &&
      `When they last came back to you, you changed nothing, and said:\n${tagged('your-reply', draft.objection)}`,
    'Your changes were checked, and this came back:',
    tagged('faults', faults),
    REPAIR_FILES,
  );
}
