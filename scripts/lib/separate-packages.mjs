// The extension is one CommonJS file, which cannot be split. These large packages get files of their own, so that
// activation does not read them.
import { build } from 'esbuild';

const PACKAGES = ['unpdf', '@babel/parser', '@lezer/python', 'parse5', 'postcss', 'html-to-text'];

/** @type {(name: string) => string} */
const fileOf = (name) => `packages/${name.replace('@', '').replace('/', '-')}`;

/** @type {(options: import('esbuild').BuildOptions) => import('esbuild').Plugin} */
export const separatePackages = (options) => ({
  name: 'separate-packages',
  setup(bundle) {
    bundle.onResolve({ filter: new RegExp(`^(${PACKAGES.join('|')})$`) }, ({ path }) => ({
      path: `./${fileOf(path)}.cjs`,
      external: true,
    }));
    bundle.onEnd(async () => {
      const entryPoints = Object.fromEntries(PACKAGES.map((name) => [fileOf(name), name]));
      await build({ ...options, entryPoints, format: 'cjs', outExtension: { '.js': '.cjs' } });
    });
  },
});
