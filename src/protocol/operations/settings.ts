import * as z from 'zod';
import { BugReport } from '../bug-report.ts';
import { Consent, SandboxStatus } from '../work/command.ts';
import type { Operations } from './operation.ts';

export const Setting = z.object({
  key: z.string().describe('Dotted, such as limits.calls'),
  value: z.unknown().describe('As the config file would hold it. Anything like a key reads "(hidden)"'),
  source: z.enum(['default', 'file', 'environment', 'flag']),
  where: z.string().optional().describe('The file and line, the variable or the flag'),
});
export type Setting = z.infer<typeof Setting>;

export const Workspace = z.object({
  name: z.string(),
  folder: z.string(),
  default: z.boolean(),
  /** False once the folder has been moved or deleted. */
  exists: z.boolean(),
});
export type Workspace = z.infer<typeof Workspace>;

const WorkspaceName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,63}$/, 'use up to 64 letters, digits, dots, dashes or underscores');

const workspaces = z.object({ workspaces: z.array(Workspace) });

export const SETTINGS = {
  'config.show': {
    summary: 'Every setting in force, and where its value came from. Keys are hidden.',
    authority: 'read',
    input: z.object({}),
    output: z.object({ config: z.string(), settings: z.array(Setting) }),
  },
  'config.set': {
    summary: 'Change one key of the config file, and keep its comments. Null removes the key.',
    authority: 'configure',
    input: z.object({
      key: z.string().regex(/^[^.]+(\.[^.]+)*$/, 'expected a dotted key such as limits.calls'),
      value: z.unknown().refine((value) => value !== undefined, 'give a value, or null to remove the key'),
    }),
    output: z.object({ config: z.string() }),
  },
  'consent.show': {
    summary: 'Whether sandboxed commands run unasked in this project.',
    authority: 'read',
    input: z.object({}),
    output: z.object({
      sandboxed: Consent,
      due: z.boolean().describe('A sandbox works here, and the person has not been asked yet'),
    }),
  },
  'consent.set': {
    summary: 'Allow all sandboxed commands in this project, or have each one asked for.',
    authority: 'decide',
    input: z.object({ sandboxed: Consent }),
    output: z.object({ config: z.string() }),
  },
  'workspace.branch': {
    summary:
      "The default branch of the project's repository, which a review of a branch usually starts from.",
    authority: 'read',
    input: z.object({}),
    output: z.object({ branch: z.string().nullable() }),
  },
  'workspace.commits': {
    summary: 'The latest commits that touch the project, newest first, to choose one for a review.',
    authority: 'read',
    input: z.object({}),
    output: z.object({
      commits: z.array(z.object({ commit: z.string(), subject: z.string(), date: z.string() })),
    }),
  },
  'sandbox.show': {
    summary: 'The sandbox that commands get on this machine. If there is none: why, and how to get one.',
    authority: 'read',
    input: z.object({}),
    output: SandboxStatus,
  },
  'report.show': {
    summary: 'What a bug report needs, with no key, prompt, project text, name, path or address.',
    authority: 'read',
    input: z.object({}),
    output: BugReport,
  },
  'workspace.list': {
    summary: 'List the projects that have a name.',
    authority: 'read',
    input: z.object({}),
    output: workspaces,
  },
  'workspace.add': {
    summary: 'Give a project a name.',
    authority: 'configure',
    input: z.object({
      workspace: WorkspaceName,
      folder: z.string().min(1).default('.').describe('By default this project'),
    }),
    output: workspaces,
  },
  'workspace.use': {
    summary: 'Choose the workspace that stands in where no project is at hand. Null chooses none.',
    authority: 'configure',
    input: z.object({ workspace: WorkspaceName.nullable() }),
    output: workspaces,
  },
  'workspace.remove': {
    summary: "Forget a project's name. Its files and its runs stay.",
    authority: 'configure',
    input: z.object({ workspace: WorkspaceName }),
    output: workspaces,
  },
} as const satisfies Operations;
