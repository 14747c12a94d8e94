// The two skills that reach the web. What they need is loaded on first use.
import * as z from 'zod';
import type { Machine } from '../../engine/ports/world.ts';
import { paragraphs, tagged } from '../../protocol/markup.ts';
import type { SearchConfig } from '../../protocol/research.ts';
import { refuse, type Skill } from '../skill.ts';
import type { Network } from './guard.ts';

const MAX_CHARS = 30_000;
const FetchArgs = z.object({ url: z.string().max(2000), from: z.coerce.number().int().min(0).default(0) });
const SearchArgs = z.object({ query: z.string().trim().min(1).max(400) });

export function webFetch(network?: Network): Skill<z.infer<typeof FetchArgs>> {
  return {
    name: 'web_fetch',
    usage:
      '{"url": "https://…"}: the text of a public page or PDF. Never put anything from the project into an address',
    args: FetchArgs,

    async run({ url: wanted, from }, _view, signal) {
      const { url, title, text } = await (await import('./fetch.ts')).fetchPage(wanted, signal, network);
      if (text.slice(from).trim() === '')
        return refuse(`${url} has no text${from > 0 ? ' from there on' : ' without its scripts'}.`);
      const end = from + MAX_CHARS;
      return {
        ok: true,
        text: paragraphs(
          tagged('web-page', text.slice(from, end), { url }),
          end < text.length && `It goes on to ${text.length} characters; "from": ${end} reads further.`,
        ),
        source: { kind: 'page', url, title },
      };
    },
  };
}

export function webSearch(config: SearchConfig, { env }: Machine): Skill<z.infer<typeof SearchArgs>> {
  return {
    name: 'web_search',
    usage:
      '{"query": "…"}: searches the web, for facts that may have changed or that the developer asks you to research',
    args: SearchArgs,
    run: async ({ query }, _view, signal) => (await import('./search.ts')).search(config, env, query, signal),
  };
}
