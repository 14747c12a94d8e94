// Who may reach the server at all.
import { timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { sha256 } from '../../protocol/hash.ts';
import { refusal } from './refusal.ts';

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/**
 * A web page can point a name of its own at this machine, or send a request from the person's browser. The port is
 * not compared, since a tunnel may change it. `names` is absent unless the server is remote.
 */
export function fromKnownPlace(names?: string[]): MiddlewareHandler {
  const isKnown = (name: string): boolean =>
    isLoopback(name) ||
    (names !== undefined && (names.includes(name) || isIP(name.replace(/^\[|\]$/g, '')) > 0));
  return async (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? '';
    const origin = context.req.header('origin')?.toLowerCase();
    if (!isKnown(host.replace(/:\d+$/, ''))) {
      const hint = names
        ? 'Use its address, or start it with --allow-host NAME.'
        : 'Use 127.0.0.1 or localhost.';
      return refusal(context, {
        code: 'forbidden',
        message: `This server does not answer to "${host}".`,
        hint,
      });
    }
    if (origin === undefined || origin.replace(/^https?:\/\//, '') === host) return next();
    const message = `A page from ${origin} may not use this server.`;
    return refusal(context, {
      code: 'forbidden',
      message,
      hint: 'Call it from a program, not from a web page.',
    });
  };
}

export function withToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => Buffer.from(sha256(text));
  return async (context, next) => {
    const given = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return next();
    context.header('WWW-Authenticate', 'Bearer');
    const hint = 'Send "Authorization: Bearer TOKEN", with the token that the server gave when it started.';
    return refusal(context, { code: 'forbidden', message: 'The token is missing or wrong.', hint }, 401);
  };
}
