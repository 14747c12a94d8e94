// Checks the draft of another run, whose author then repairs it in the same conversation.
import type { Run } from '../../engine/run.ts';
import { Draft } from '../../workflow/draft.ts';
import type { Outcome } from '../../workflow/finish.ts';

export const GIVEN_MODE = 'given';

export async function given(run: Run): Promise<Outcome> {
  const json = await run.text(run.request.session?.state ?? '');
  return { drafts: [Draft.parse(JSON.parse(json ?? ''))] };
}
