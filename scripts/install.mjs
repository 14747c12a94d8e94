// Installs the packages, unless those of this lockfile are already there.
import { ensureInstalled } from './lib/project.mjs';

ensureInstalled();
