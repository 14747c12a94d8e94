// What F5 needs before it can open the sample with the extension loaded.
import { ensureBuilt, ensureSample } from './lib/project.mjs';

ensureBuilt();
ensureSample();
