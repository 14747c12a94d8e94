// The list of models that Anthropic, OpenAI and the servers like them give at /models.
import type { Environment } from '../../process/environment.ts';
import type { OfferedModel } from '../../protocol/seats.ts';
import { isForCode } from '../model-names.ts';
import type { Checkup } from '../transport.ts';
import { type Endpoint, type Look, look } from './endpoint.ts';

export interface ListedModel {
  id: string;
  /** OpenAI's. Anthropic's list is in order already. */
  created?: number;
  shutdown_date?: string | null;
  /** Anthropic's. */
  lifecycle?: string;
  max_input_tokens?: number | null;
  max_tokens?: number | null;
  /** OpenRouter's, which gateways pass on. */
  expiration_date?: string | null;
  /** vLLM's. */
  max_model_len?: number;
}

/** `list` is absent if the server has none. */
export async function listAt(
  endpoint: Endpoint,
  env: Environment,
): Promise<Look<object> & { list?: ListedModel[] }> {
  const seen = await look<{ data?: ListedModel[] }>(endpoint, env);
  const { data } = seen.body ?? {};
  return {
    ...seen,
    list: Array.isArray(data) ? data.filter((model) => typeof model?.id === 'string') : undefined,
  };
}

export function isRetired({ lifecycle, shutdown_date }: ListedModel): boolean {
  return lifecycle === 'retired' || Date.parse(shutdown_date ?? '') < Date.now();
}

export function onOffer(list: ListedModel[] = []): OfferedModel[] {
  return list
    .filter(
      ({ id, lifecycle = 'active', shutdown_date, expiration_date }) =>
        lifecycle === 'active' && !shutdown_date && !expiration_date && isForCode(id),
    )
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .map(({ id }) => ({ id }));
}

/** A maker's list leaves out aliases, so a name that is not in it is asked for. Null if there is no such model. */
export async function lookUp(endpoint: Endpoint, env: Environment): Promise<ListedModel | null | undefined> {
  const { status, body } = await look<ListedModel>(endpoint, env);
  if (status === 404) return null;
  return typeof body?.id === 'string' ? body : undefined;
}

/** A gateway may list only some of its models. */
export function unlisted(model: string): Checkup {
  return {
    state: 'unknown',
    detail: `Its server does not list ${model}. \`gang8 seats probe\` tells whether it answers.`,
  };
}
