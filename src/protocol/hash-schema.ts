// Apart from hash.ts, so that the webview can name a hash without being able to compute one.
import * as z from 'zod';

export const Hash = z.string().regex(/^[0-9a-f]{64}$/);
