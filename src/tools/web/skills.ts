// The two skills that reach the web. What they need is loaded on first use.
import * as z from 'zod';
import type { Machine } from '../../engine/ports/services.ts';
import type { SearchConfig } from '../../protocol/config/web.ts';
import { cut } from '../../protocol/text/cut.ts';
import { paragraphs, tagged } from '../../protocol/text/markup.ts';
import { field } from '../../protocol/tool-spec.ts';
import { refuse, type Skill } from '../skill.ts';
import type { WebAccess } from './access.ts';
import type { Network } from './guard.ts';

const MAX_CHARS = 30_000;
const FetchArgs = z.object({ url: z.string().max(2000), from: z.coerce.number().int().min(0).default(0) });
const SearchArgs = z.object({ query: z.string().trim().min(1).max(400) });

export function webFetch(access: WebAccess, network?: Network): Skill<z.infer<typeof FetchArgs>> {
  return {
    name: 'web_fetch',
    usage:
      '{"url": "https://…"}: the text of a public page or PDF. Copy the address exactly from the developer, a search result or a fetched page; any other needs the developer\'s approval. Never put anything from the project into an address',
    spec: {
      description:
        "Reads a public page or PDF as text. Copy the address exactly from the developer, a search result or a fetched page; any other needs the developer's approval. Never put anything from the project into an address.",
      parameters: field.object({ url: field.text() }, { from: field.integer('For the next page') }),
    },
    args: FetchArgs,

    async run({ url: written, from }, _view, signal) {
      const [{ faultOnSight }, { fetchPage }] = await Promise.all([
        import('./guard.ts'),
        import('./fetch.ts'),
      ]);
      const fault = faultOnSight(written);
      if (fault) return refuse(`${written} ${fault}.`);
      const wanted = new URL(written);
      const isNamed = await access.isNamed(wanted);
      if (!isNamed && !(await access.allowsHost(wanted)))
        return { ...refuse(`${wanted.href} was not fetched.`), unnamed: wanted.href };

      // An allowed host may redirect to wherever the seat's own address tells it to.
      const mayFollow = async (url: URL): Promise<boolean> =>
        isNamed || (await access.allowsHost(url)) || access.isNamed(url);
      const page = await fetchPage(wanted.href, mayFollow, signal, network);
      if (page instanceof URL) return refuse(`It redirects to ${page.href}, on another host. Ask for that.`);

      const { url, title, text } = page;
      if (text.slice(from).trim() === '')
        return refuse(`${url} has no text${from > 0 ? ' from there on' : ' without its scripts'}.`);
      const shown = cut(text, from, from + MAX_CHARS);
      const end = from + shown.length;
      const more =
        end < text.length && `It goes on to ${text.length} characters; "from": ${end} reads further.`;
      return access.withAddresses(
        {
          ok: true,
          text: paragraphs(tagged('web-page', shown, { url }), more),
          source: { kind: 'page', url, title },
        },
        isNamed ? '' : wanted.href,
      );
    },
  };
}

export function webSearch(
  access: WebAccess,
  config: SearchConfig,
  { env }: Machine,
): Skill<z.infer<typeof SearchArgs>> {
  return {
    name: 'web_search',
    usage:
      '{"query": "…"}: searches the web, for facts that may have changed or that the developer asks you to research',
    spec: {
      description:
        'Searches the web, for facts that may have changed or that the developer asks you to research.',
      parameters: field.object({ query: field.text() }),
    },
    args: SearchArgs,
    async run({ query }, _view, signal) {
      const { search } = await import('./search.ts');
      return access.withAddresses(await search(config, env, query, signal), query);
    },
  };
}
