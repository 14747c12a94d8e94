// Chooses a model from its provider's own list, since any list of ours would soon name retired ones.
import * as vscode from 'vscode';
import type { App } from '../../../app/app.ts';
import { SeatOverride } from '../../../protocol/config/seat.ts';
import type { InputOf } from '../../../protocol/operations/table.ts';
import type { OfferedModel, SeatStatus } from '../../../protocol/seats.ts';
import { editorHint } from '../ui/hints.ts';
import { withoutIcons } from '../ui/markdown.ts';
import { plain, withProgress } from '../ui/messages.ts';
import { storeKey } from './seat-commands.ts';

interface Asking {
  title: string;
  /** The seat's model now. */
  value?: string;
}

/** False if the person chose nothing. */
export async function pinModel(app: App, { id, model }: SeatStatus): Promise<boolean> {
  const chosen = await pickModel(
    app,
    { seat: id },
    { title: `Gang of 8: Pin a Model for ${id}`, value: model },
  );
  if (chosen) await app.call('seat.edit', { seat: id, settings: { model: chosen.id || null } });
  return chosen !== undefined;
}

/** An empty id asks for the seat's default. */
export async function pickModel(
  app: App,
  of: InputOf<'seat.models'>,
  { title, value }: Asking,
): Promise<OfferedModel | undefined> {
  const list = () => withProgress('Asking the provider for its models', app.call('seat.models', of));
  let offer = await list();
  if (offer.keyName) {
    if (!(await storeKey(app, offer.keyName))) return undefined;
    offer = await list();
  }
  const optional = of.seat !== undefined && offer.optional;
  const box = { title, ignoreFocusOut: true };
  if (offer.models?.length) {
    const items: (vscode.QuickPickItem & { model?: OfferedModel })[] = [
      ...offer.models.map((model) => ({
        label: withoutIcons(model.id),
        description: describe(model),
        model,
      })),
      { label: '$(edit) Another model…', alwaysShow: true },
      ...(optional ? [{ label: "$(discard) The seat's default", model: { id: '' } }] : []),
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      ...box,
      placeHolder: 'Which model? Its provider offers these',
    });
    if (!chosen || chosen.model) return chosen?.model;
  }
  const why =
    offer.models?.length === 0 && `Its models could not be listed. ${editorHint(offer.problem ?? '')}`;
  const typed = await vscode.window.showInputBox({
    ...box,
    value,
    prompt: plain(
      [why, 'Name the model as its provider does.', optional && "Leave it empty for the seat's default."]
        .filter(Boolean)
        .join(' '),
    ),
    validateInput: (text) =>
      (optional && !text.trim()) || SeatOverride.safeParse({ model: text.trim() }).success
        ? undefined
        : "Type a model's name.",
  });
  return typed === undefined ? undefined : { id: typed.trim() };
}

function describe({ vendor, price }: OfferedModel): string | undefined {
  const dollars = (usd: number): string => `$${Number(usd.toPrecision(3))}`;
  return price ? `${dollars(price.input)} in, ${dollars(price.output)} out, for a million tokens` : vendor;
}
