// @gang in chat.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { GangError, toProblem } from '../../../protocol/problem.ts';
import type { AttachmentSource } from '../../../protocol/run/attachments.ts';
import { replyKind } from '../../../protocol/run/reply-kind.ts';
import type { RunReport } from '../../../protocol/run/report.ts';
import type { Editor } from '../editor.ts';
import type { Following } from '../runs/follow.ts';
import { contextOf } from '../start/context.ts';
import { startAsking } from '../start/first-steps.ts';
import { confirmFolders, describeFolders, type Folders, splitFolders } from '../start/folders.ts';
import { optionsFromSettings } from '../start/start-commands.ts';
import { literal } from '../ui/markdown.ts';
import { showProblem } from './ending.ts';
import { narrate } from './narrate.ts';
import { linkedRun } from './run-links.ts';
import type { ChatStop } from './stop.ts';

const MODE_OF_COMMAND: Record<string, string> = { best: 'best-of-n', ask: 'focused' };

const RESUME = /^\s*resume[.!\s]*$/i;
const GO_ON = /^\s*(continue|go on|carry on)[.!\s]*$/i;

/** What each reply hands on to the next message. */
interface Thread {
  run?: string;
  folders?: Folders;
}

export function chatHandler(editor: Editor, stop: ChatStop): vscode.ChatRequestHandler {
  return async (request, { history }, stream, token) => {
    let thread: Thread =
      history.map((turn) => ('result' in turn ? threadOf(turn) : {})).findLast((kept) => kept.run) ?? {};
    try {
      const { folders, ...following } = await begin(editor, request, thread, stream);
      thread = { run: following.begun.run, folders };
      await stop.offeredWhile(following.begun.run, narrate(editor, following, stream, token));
    } catch (error) {
      showProblem(stream, toProblem(error));
    }
    return { metadata: thread };
  };
}

/** A reply that a reload cut short has no result. */
function threadOf(turn: vscode.ChatResponseTurn): Thread {
  return { run: linkedRun(turn), ...turn.result.metadata };
}

/** A plain message goes to the thread's last run, unless that has ended. Any other starts a run that continues it. */
async function begin(
  { projects, reviews }: Editor,
  { prompt, command, references }: vscode.ChatRequest,
  { run: last, folders: earlier = {} }: Thread,
  stream: vscode.ChatResponseStream,
): Promise<Following & { folders: Folders }> {
  const app = await (last ? projects.of(last) : projects.current());
  const previous = last ? await app.call('run.show', { run: last }).catch(() => undefined) : undefined;
  const { named, ...request } = splitFolders(prompt);
  const attach = references.flatMap(sourcesOf);
  const isResume = command === 'resume' || (!command && GO_ON.test(prompt) && Boolean(previous?.resumable));
  if (isResume || (!command && RESUME.test(prompt))) {
    const run = previous ?? (await latestResumable(app));
    const guidance = { text: command && prompt.trim() ? prompt : undefined };
    return {
      app,
      begun: await app.call('run.resume', { run: run.run, guidance }),
      after: run.seq,
      folders: earlier,
    };
  }
  if (previous && !command && !named && replyKind(previous) !== 'follow-up') {
    const begun = await app.call('run.say', { run: previous.run, text: prompt, attach });
    if (replyKind(previous) === 'steer') stream.markdown('The run hears that at its next turn.\n\n');
    if (previous.pending?.changeset) await reviews.close(previous.run);
    return { app, begun, after: begun.run === previous.run ? previous.seq : 0, folders: earlier };
  }
  if (named && !(await confirmFolders(named)))
    throw new GangError(
      'cancelled',
      'The folders were not confirmed, so nothing was sent.',
      'Ask again when you are ready.',
    );
  // A review is of the project's own changes, wherever the thread works.
  const kept = named || command === 'review' ? {} : earlier;
  const begun = await startAsking(projects, app, {
    ...request,
    // A run would otherwise inherit a folder that the message has left.
    ...(previous && { from: '.', to: '.' }),
    ...(named ?? kept),
    // A direct conversation goes on until another mode is named.
    mode: command
      ? (MODE_OF_COMMAND[command] ?? command)
      : previous?.mode === 'direct'
        ? 'direct'
        : undefined,
    ...(command === 'team' && teamIn(request.prompt)),
    options: optionsFromSettings(),
    attach,
    continues: previous?.run,
  });
  if (describeFolders(kept))
    stream.markdown(
      `${literal(describeFolders(kept))} Begin with \`--to .\` to work in this project again.\n\n`,
    );
  return { app, begun, after: 0, folders: named ?? earlier };
}

async function latestResumable(app: App): Promise<RunReport> {
  const { run } = (await app.call('run.list', {})).runs.find(({ resumable }) => resumable) ?? {};
  if (run) return app.call('run.show', { run });
  throw new GangError('not_open', 'There is no run to resume.', 'Say what you want answered or built.');
}

function teamIn(message: string): { team: string; prompt: string } {
  const [, team = '', prompt = ''] = /^(\S*)\s*(.*)$/s.exec(message) ?? [];
  return { team, prompt };
}

function sourcesOf({ id, value }: vscode.ChatPromptReference): AttachmentSource[] {
  if (typeof value === 'string') return [{ kind: 'text', label: id, text: value }];
  if (!(value instanceof vscode.Uri || value instanceof vscode.Location)) return [];
  // Chat adds the open file and its instruction files by itself.
  const implicit = /^vscode\.(implicit|prompt|instructions)/.test(id);
  // Of what is open and no file, such as a side of a review, only a selection goes along.
  const isFile = (value instanceof vscode.Uri ? value : value.uri).scheme === 'file';
  const { source, picked } = contextOf(value);
  if (implicit && !isFile && !(picked && id.includes('selection'))) return [];
  return [source.kind === 'path' ? { ...source, implicit } : source];
}
