// The config, and projects by name.
import type { SETTINGS } from '../../protocol/operations/settings.ts';
import { keepConsent, showConsent } from '../config/consent.ts';
import { loadConfig } from '../config/file.ts';
import { configPlace, expandPath } from '../config/places.ts';
import { listSettings, setKey } from '../config/settings.ts';
import { addWorkspace, listWorkspaces, removeWorkspace, useWorkspace } from '../config/workspaces.ts';
import { commitsOf, defaultBranchOf, machineOf } from '../runs/repository.ts';
import type { Handlers } from './handlers.ts';

export const settings: Handlers<keyof typeof SETTINGS> = {
  'config.show': async (_input, { host }) => ({
    config: configPlace(host).file,
    settings: await listSettings(host),
  }),

  'config.set': async ({ key, value }, { host }) => ({ config: await setKey(host, key, value) }),

  'consent.show': (_input, { host, root }) => showConsent(host, root),

  async 'consent.set'({ sandboxed }, { host, root }) {
    const place = configPlace(host);
    await keepConsent(place, root, sandboxed);
    return { config: place.file };
  },

  'workspace.branch': async (_input, { host, root }) => ({
    branch: (await defaultBranchOf(root, host.env)) ?? null,
  }),

  'workspace.commits': async (_input, { host, root }) => ({ commits: await commitsOf(root, host.env) }),

  async 'sandbox.show'(_input, { host }) {
    const { env } = host;
    const { commands } = await loadConfig(configPlace(host), env);
    const { checkSandbox } = await import('../../sandbox/find-sandbox.ts');
    return checkSandbox(commands, machineOf(env));
  },

  'report.show': async (_input, parts) => (await import('../report/bug-report.ts')).bugReport(parts),

  'workspace.list': async (_input, { host }) => ({ workspaces: listWorkspaces(host.env) }),

  async 'workspace.add'({ workspace, folder }, { host: { env }, root }) {
    addWorkspace(env, workspace, expandPath(folder, env, root));
    return { workspaces: listWorkspaces(env) };
  },

  async 'workspace.use'({ workspace }, { host: { env } }) {
    useWorkspace(env, workspace);
    return { workspaces: listWorkspaces(env) };
  },

  async 'workspace.remove'({ workspace }, { host: { env } }) {
    removeWorkspace(env, workspace);
    return { workspaces: listWorkspaces(env) };
  },
};
