// A person's word on all the sandboxed commands of one project. It is kept in their config, where they can take it back.
import type { OutputOf } from '../../protocol/operations/table.ts';
import { GangError, messageOf } from '../../protocol/problem.ts';
import { type CommandsConfig, commandsIn } from '../../protocol/work/command.ts';
import type { Host } from '../host.ts';
import { put } from '../roster/seat-edits.ts';
import { machineOf } from '../runs/repository.ts';
import { editConfig, loadConfig } from './file.ts';
import { type ConfigPlace, configPlace } from './places.ts';

export async function showConsent(host: Host, root: string): Promise<OutputOf<'consent.show'>> {
  const { env, backend } = host;
  const { commands } = await loadConfig(configPlace(host), env);
  const { sandboxed } = commandsIn(commands, root);
  if (sandboxed === 'allow' || commands.perProject[root]?.sandboxed || backend === 'mock')
    return { sandboxed, due: false };
  const { checkSandbox } = await import('../../sandbox/find-sandbox.ts');
  const { sandbox } = await checkSandbox(commands, machineOf(env));
  return { sandboxed, due: sandbox !== 'none' };
}

export async function keepConsent(
  place: ConfigPlace,
  root: string,
  answer: CommandsConfig['sandboxed'],
): Promise<void> {
  await editConfig(place, (document) =>
    put(document, ['commands', 'perProject', root, 'sandboxed'], answer),
  ).catch((error: unknown) => {
    if (error instanceof GangError) throw error;
    const message = `Your answer could not be kept in ${place.file}: ${messageOf(error)}`;
    throw new GangError('config', message, 'Make that file writable, or approve each command once.');
  });
}
