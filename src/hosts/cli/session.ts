// One invocation of the CLI: its coordinator, and the one way in which it answers.

import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { App } from '../../app/app.ts';
import { type Host, PERSON } from '../../app/host.ts';
import type { InputOf, OperationName, OutputOf } from '../../protocol/operations.ts';
import type { Problem } from '../../protocol/problem.ts';
import { exitCodeOfProblem, SCHEMA_VERSION } from '../../protocol/report.ts';
import { showProblem } from './render.ts';
import { inert } from './style.ts';

export interface GlobalOptions {
  config?: string;
  cwd?: string;
  backend?: Host['backend'];
}

export class Session {
  private opening: Promise<App> | undefined;

  constructor(
    readonly json: boolean,
    private readonly options: () => GlobalOptions,
  ) {}

  /** Whether there is a person to ask. */
  get interactive(): boolean {
    return !this.json && process.stdin.isTTY === true && process.stdout.isTTY === true;
  }

  /** This command line as a host. A command that serves others overrides the name, the authority or the folder. */
  async host(overrides: Partial<Host> = {}): Promise<Host> {
    return {
      name: 'cli',
      authority: PERSON,
      env: process.env,
      assets: dirname(realpathSync(process.argv[1] ?? '.')),
      warn: (text) => this.note(text),
      configPath: this.options().config,
      backend: this.options().backend,
      ...overrides,
      folder: overrides.folder ?? (await this.folder()),
    };
  }

  /**
   * The project: what --cwd names, else the current folder. The default workspace stands in, and says so, where that
   * is no project, or anywhere for a command that asks for it.
   */
  async folder({ preferDefault = false } = {}): Promise<string> {
    const { defaultWorkspace, folderMeant, isNoProject, workspaceFolder } = await import(
      '../../app/named-projects.ts'
    );
    const [{ cwd }, { env }] = [this.options(), process];
    if (cwd !== undefined) return folderMeant(env, cwd, process.cwd());
    const chosen = defaultWorkspace(env);
    if (!chosen || !(preferDefault || isNoProject(env, process.cwd()))) return process.cwd();
    const folder = workspaceFolder(env, chosen.name);
    this.note(`Working in ${folder}, the default workspace "${chosen.name}". --cwd names another folder.`);
    return folder;
  }

  /** Loaded on first use, so that help and usage errors come at once. */
  app(overrides?: Partial<Host>): Promise<App> {
    this.opening ??= Promise.all([import('../../app/app.ts'), this.host(overrides)]).then(
      ([{ createApp }, host]) => createApp(host),
    );
    return this.opening;
  }

  /** Says something that is no part of the answer. */
  note(text: string): void {
    process.stderr.write(`${inert(text)}\n`);
  }

  async call<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
    return (await this.app()).call(name, input);
  }

  print(document: object, text: () => string): void {
    const output = this.json ? JSON.stringify({ schema_version: SCHEMA_VERSION, ...document }) : text();
    if (output) process.stdout.write(output.endsWith('\n') ? output : `${output}\n`);
  }

  fail(error: Problem): void {
    if (this.json) this.print({ error }, String);
    else process.stderr.write(`${showProblem(error)}\n`);
    process.exitCode = exitCodeOfProblem(error);
  }

  async close(): Promise<void> {
    await this.opening?.then(
      (app) => app.close(),
      () => {},
    );
  }
}
