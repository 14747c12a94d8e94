// The operations as an HTTP application.
import { type Context, Hono } from 'hono';
import { version } from '../../../package.json';
import type { App } from '../../app/app.ts';
import type { InputOf, OperationName } from '../../protocol/operations/table.ts';
import { GangError, toProblem } from '../../protocol/problem.ts';
import { SCHEMA_VERSION } from '../../protocol/run/report.ts';
import { listOf, unique } from '../../protocol/text/words.ts';
import { docsPage, PAGE_POLICY } from './docs-page.ts';
import { streamEvents } from './events.ts';
import { fromKnownPlace, withToken } from './guards.ts';
import { readInput, TOO_LARGE } from './input.ts';
import { type OpenApi, openApi } from './openapi.ts';
import { refusal } from './refusal.ts';
import { remoteOutput, remoteProblem } from './remote.ts';
import { ROUTES, type Route } from './routes.ts';

export interface ApiOptions {
  token: string;
  /** Present if other machines can reach it: the names that it answers to, beside its addresses. */
  remote?: { names: string[] };
  appOf(workspace: string | undefined): Promise<App>;
}

type File = Record<'filename' | 'mediaType' | 'base64', string>;

export function createApi({ token, remote, appOf }: ApiOptions): Hono {
  const api = new Hono();
  let described: OpenApi | undefined;
  const document = (): OpenApi => {
    described ??= openApi();
    return described;
  };
  const appFor = (context: Context): Promise<App> => appOf(context.req.query('workspace'));

  api.use(fromKnownPlace(remote?.names), (context, next) => {
    context.header('Cache-Control', 'no-store');
    context.header('X-Content-Type-Options', 'nosniff');
    context.header('Content-Security-Policy', PAGE_POLICY);
    return next();
  });
  api.get('/health', (context) => context.json({ schema_version: SCHEMA_VERSION, status: 'ok', version }));
  api.get('/docs', (context) => context.html(docsPage(document())));

  api.use(withToken(token));
  api.get('/openapi.json', (context) => context.json(document()));
  api.get('/runs/:run/events', async (context) => streamEvents(context, await appFor(context)));
  // Fixed paths first, so that a verb is never taken for an id.
  for (const route of ROUTES.toSorted((a, b) => Number(!!a.subject) - Number(!!b.subject)))
    api.on(route.method, route.path.replace(/\{(\w+)\}/, ':$1'), async (context) =>
      perform(route, context, await appFor(context), remote !== undefined),
    );

  api.notFound((context) => {
    const message = `There is no route ${context.req.method} ${context.req.path}.`;
    const methods = ROUTES.filter(({ path }) =>
      new RegExp(`^${path.replace(/\{\w+\}/, '[^/]+')}$`).test(context.req.path),
    ).map(({ method }) => method.toUpperCase());
    const hint = methods.length > 0 ? `Use ${listOf(unique(methods), 'or')}.` : '/docs lists them.';
    return refusal(context, { code: 'not_found', message, hint });
  });
  api.onError((error, context) => {
    const problem = toProblem(error);
    return refusal(context, remote ? remoteProblem(problem) : problem, error === TOO_LARGE ? 413 : undefined);
  });
  return api;
}

async function perform(route: Route, context: Context, app: App, isRemote: boolean): Promise<Response> {
  const { input, download } = await readInput(context.req, route);
  if (route.operation === 'run.approve') await requireNamed(input as InputOf<'run.approve'>, app);
  const output = await app.call(route.operation, input as InputOf<OperationName>);
  if (!download)
    return context.json({
      schema_version: SCHEMA_VERSION,
      ...(isRemote ? remoteOutput(route.operation, output) : output),
    });
  const { filename, mediaType, base64 } = output as unknown as File;
  const encoded = encodeURIComponent(filename).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16)}`,
  );
  return context.body(Buffer.from(base64, 'base64'), 200, {
    'Content-Type': mediaType,
    'Content-Disposition': `attachment; filename*=UTF-8''${encoded}`,
  });
}

/** A program approves what it has seen, and never whatever happens to be open when its request arrives. */
async function requireNamed({ run, id, changeset }: InputOf<'run.approve'>, app: App): Promise<void> {
  if (changeset !== undefined) return;
  const { pending } = await app.call('run.show', { run });
  if (id !== undefined && !(pending?.id === id && pending.changeset)) return;
  throw new GangError(
    'usage',
    'An approval must name what it approves.',
    'Give the hash of a change as "changeset", and any other request as "id". Both are under "pending" in the run.',
  );
}
