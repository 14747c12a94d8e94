// One coordinator for each folder of the window, made on first use.
import * as vscode from 'vscode';
import type { App } from '../../app/app.ts';
import { type Host, PERSON } from '../../app/host.ts';
import { GangError } from '../../protocol/problem.ts';
import type { RunReport } from '../../protocol/run/report.ts';
import type { Contributions } from './api/contributions.ts';
import { loadApp } from './loading.ts';
import { environment, lentToSeats } from './seats/seat-host.ts';
import { warn } from './ui/messages.ts';
import { editorWriter } from './writer.ts';

/** A busy run writes many events at once; views need to hear of them once. */
const SETTLE_MS = 100;

export class Projects implements vscode.Disposable {
  private readonly apps = new Map<string, Promise<App>>();
  private readonly runsChanged = new vscode.EventEmitter<void>();
  private readonly setupChanged = new vscode.EventEmitter<void>();
  private readonly watchers: vscode.Disposable;
  private settling: NodeJS.Timeout | undefined;
  readonly onDidChangeRuns = this.runsChanged.event;
  /** The seats, the folders or the trust may be different now. */
  readonly onDidChangeSetup = this.setupChanged.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly contributions: Contributions,
  ) {
    this.watchers = vscode.Disposable.from(
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('gangOf8') && this.refresh(),
      ),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      contributions.seatKinds.onDidChange(() => this.setupChanged.fire()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.refresh()),
    );
  }

  get usable(): boolean {
    return vscode.workspace.isTrusted && localFolders().length > 0;
  }

  /** The coordinator of the folder that the person is working in. */
  async current(document = vscode.window.activeTextEditor?.document.uri): Promise<App> {
    const folders = this.folders();
    return this.appOf(
      folders.find((folder) => document && folder === vscode.workspace.getWorkspaceFolder(document)) ??
        folders[0],
    );
  }

  async at(path: string): Promise<App> {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path));
    if (folder && this.folders().includes(folder)) return this.appOf(folder);
    throw new GangError('usage', `${path} is not a folder of this window.`, 'Name one that is open.');
  }

  async all(): Promise<App[]> {
    return Promise.all(this.folders().map((folder) => this.appOf(folder)));
  }

  /** The coordinator that holds a run. */
  async of(run: string): Promise<App> {
    const apps = await this.all();
    for (const app of apps.slice(1)) {
      if (await app.call('run.show', { run }).then(Boolean, () => false)) return app;
    }
    return apps[0] ?? this.current();
  }

  async report(run: string): Promise<RunReport> {
    return (await this.of(run)).call('run.show', { run });
  }

  refresh(): void {
    this.setupChanged.fire();
    this.runsChanged.fire();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.apps.values()].map(async (app) => (await app).close()));
  }

  dispose(): void {
    clearTimeout(this.settling);
    vscode.Disposable.from(this.watchers, this.runsChanged, this.setupChanged).dispose();
  }

  private folders(): [vscode.WorkspaceFolder, ...vscode.WorkspaceFolder[]] {
    const [first, ...others] = localFolders();
    if (!first)
      throw new GangError('usage', 'No folder is open.', 'Open the folder of your project, then ask again.');
    if (!vscode.workspace.isTrusted) {
      const hint = 'Run "Workspaces: Manage Workspace Trust" and trust it, then ask again.';
      throw new GangError(
        'forbidden',
        'This workspace is not trusted, so its files are not sent to models.',
        hint,
      );
    }
    return [first, ...others];
  }

  private appOf({ uri }: vscode.WorkspaceFolder): Promise<App> {
    const app = this.apps.get(uri.fsPath) ?? this.open(uri.fsPath);
    this.apps.set(uri.fsPath, app);
    app.catch(() => this.apps.delete(uri.fsPath));
    return app;
  }

  /** A coordinator of its own, which the caller closes. */
  async open(folder: string): Promise<App> {
    const { storageUri, globalStorageUri, extensionUri } = this.context;
    const settings = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('gangOf8');
    const { createApp } = await loadApp();
    const { gateFrom, transportsFrom } = await import('../../app/extensions.ts');
    const { gates, seatKinds } = this.contributions;
    const app = createApp({
      name: 'vscode',
      authority: PERSON,
      attended: true,
      folder,
      get env() {
        return environment();
      },
      ...lentToSeats(this.context.secrets),
      assets: vscode.Uri.joinPath(extensionUri, 'dist').fsPath,
      stages: vscode.Uri.joinPath(storageUri ?? globalStorageUri, 'stage').fsPath,
      writer: editorWriter,
      warn,
      transports: transportsFrom((id) => seatKinds.get(id)),
      get gates() {
        return gates.all.map(gateFrom);
      },
      get configPath() {
        return settings().get<string>('configPath');
      },
      get backend(): Host['backend'] {
        return settings().get('backend') === 'mock' ? 'mock' : 'configured';
      },
    });
    app.onChange(() => {
      this.settling ??= setTimeout(() => {
        this.settling = undefined;
        this.runsChanged.fire();
      }, SETTLE_MS);
    });
    return app;
  }
}

function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
}
