// What other extensions have registered.
import * as vscode from 'vscode';
import type { Contribution, Gate, PanelSection, RunAction, SeatKind } from './gang-of-8.d.ts';

/** The dot keeps a gate from passing for one that is built in. */
const ID = /^[\w-]+(\.[\w-]+)+$/;

export class Registry<Item extends Contribution> {
  private readonly items = new Map<string, Item>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly what: string,
    private readonly needs: Partial<Record<keyof Item, 'string' | 'function'>>,
  ) {}

  get all(): Item[] {
    return [...this.items.values()];
  }

  get(id: string): Item | undefined {
    return this.items.get(id);
  }

  add(item: Item): vscode.Disposable {
    const fault = this.faultIn(item);
    if (fault) throw new TypeError(`${fault} See gang-of-8.d.ts.`);
    const { id } = item;
    this.items.set(id, item);
    this.changed.fire();
    return new vscode.Disposable(() => this.items.delete(id) && this.changed.fire());
  }

  /** The caller may be plain JavaScript, which no type checker has read. */
  private faultIn(item: Item): string | undefined {
    if (typeof item?.id !== 'string' || !ID.test(item.id))
      return `A ${this.what} needs an id such as "acme.lint".`;
    if (this.items.has(item.id)) return `The ${this.what} ${item.id} is registered already.`;
    const lacking = Object.entries(this.needs).find(([key, type]) => typeof item[key as keyof Item] !== type);
    return lacking && `The ${this.what} ${item.id} needs "${lacking[0]}", a ${lacking[1]}.`;
  }
}

export class Contributions {
  readonly seatKinds = new Registry<SeatKind>('seat kind', { title: 'string', ask: 'function' });
  readonly gates = new Registry<Gate>('gate', { check: 'function' });
  readonly actions = new Registry<RunAction>('run action', { title: 'string', perform: 'function' });
  readonly sections = new Registry<PanelSection>('panel section', { title: 'string', render: 'function' });
}
