// Bundles the extension, the webview and the CLI into dist/.
import { chmodSync, copyFileSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './lib/shell.mjs';
import { buildSplitCommonJs } from './lib/split-commonjs.mjs';

const dist = join(ROOT, 'dist');
const common = {
  absWorkingDir: ROOT,
  outdir: dist,
  bundle: true,
  minify: true,
  sourcemap: 'linked',
  logLevel: 'warning',
};
const node = { ...common, platform: 'node', target: 'node20' };
// Bundled CommonJS packages expect these to exist.
const commonJsGlobals = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  buildSplitCommonJs({
    ...node,
    entryPoints: { extension: 'src/hosts/vscode/extension.ts' },
    chunkNames: 'extension/[name]-[hash]',
    external: ['vscode'],
  }),
  // Split, so that a command loads only what it uses. The extension starts its threads from here too.
  build({
    ...node,
    entryPoints: {
      cli: 'src/hosts/cli/main.ts',
      parsers: 'src/gates/parsers/worker.ts',
      search: 'src/workspace/search/worker.ts',
    },
    format: 'esm',
    splitting: true,
    chunkNames: 'cli/[name]-[hash]',
    banner: { js: commonJsGlobals },
  }),
  build({
    ...common,
    entryPoints: [
      { in: 'webview/main.tsx', out: 'webview' },
      { in: 'webview/style.css', out: 'webview' },
      { in: 'webview/evaluation/main.tsx', out: 'evaluation' },
      { in: 'webview/evaluation/style.css', out: 'evaluation' },
    ],
    target: 'es2022',
  }),
]).catch(() => process.exit(1));
copyFileSync(join(ROOT, 'node_modules/sql.js/dist/sql-wasm.wasm'), join(dist, 'sql-wasm.wasm'));
writeFileSync(join(dist, 'config.schema.json'), await configSchema());
cpSync(join(ROOT, 'media', 'teams'), join(dist, 'teams'), { recursive: true });
copyFileSync(join(ROOT, 'src/hosts/vscode/api/gang-of-8.d.ts'), join(dist, 'gang-of-8.d.ts'));
chmodSync(join(dist, 'cli.js'), 0o755);

/**
 * The config file's JSON Schema, made from the schema that validates it.
 * @returns {Promise<string>}
 */
async function configSchema() {
  const contents = `import { toJSONSchema } from 'zod'; import { Config } from './src/protocol/config/config.ts';
    export default toJSONSchema(Config, { io: 'input', target: 'draft-7', unrepresentable: 'any' });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
  });
  const { default: schema } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`
  );
  return JSON.stringify({ title: 'Gang of 8 configuration', ...schema });
}
