// Makes the .vsix, in the project's root or at the given path.
import { writeLicences } from './lib/licences.mjs';
import { ensureBuilt } from './lib/project.mjs';
import { ROOT } from './lib/shell.mjs';

ensureBuilt();
writeLicences();
const { createVSIX } = await import('@vscode/vsce');
await createVSIX({
  cwd: ROOT,
  packagePath: process.argv[2],
  // Everything is bundled, so node_modules stays out.
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
