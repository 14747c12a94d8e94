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

  /** Loaded on first use, so that help and usage errors come at once. */
  app(): Promise<App> {
    this.opening ??= import('../../app/app.ts').then(({ createApp }) =>
      createApp({
        name: 'cli',
        authority: PERSON,
        folder: process.cwd(),
        env: process.env,
        assets: dirname(realpathSync(process.argv[1] ?? '.')),
        warn: (text) => process.stderr.write(`${inert(text)}\n`),
        configPath: this.options().config,
        backend: this.options().backend,
      }),
    );
    return this.opening;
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
