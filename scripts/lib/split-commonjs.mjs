// The editor loads CommonJS, which esbuild cannot split. So the extension is split as modules, and each piece is then
// turned into CommonJS: activation reads only what it uses.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, transform } from 'esbuild';

/** @type {(options: import('esbuild').BuildOptions) => Promise<void>} */
export async function buildSplitCommonJs(options) {
  const { outputFiles = [] } = await build({
    ...options,
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.cjs' },
    sourcemap: 'inline',
    write: false,
  });
  const pieces = outputFiles.map(async ({ path, text }) => {
    const { code, map } = await transform(text, {
      platform: 'node',
      target: options.target,
      format: 'cjs',
      minify: true,
      sourcemap: 'external',
      supported: { 'dynamic-import': false },
    });
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${code}//# sourceMappingURL=${path.split(/[/\\]/).at(-1)}.map\n`);
    writeFileSync(`${path}.map`, map);
  });
  await Promise.all(pieces);
}
