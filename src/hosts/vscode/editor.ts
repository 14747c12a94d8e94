import type { Attention } from './attention.ts';
import type { Findings } from './findings.ts';
import type { Panels } from './panel.ts';
import type { Projects } from './projects.ts';
import type { Reviews } from './review.ts';
import type { Runs } from './runs.ts';

/** What commands and chat work with. */
export interface Editor {
  projects: Projects;
  runs: Runs;
  reviews: Reviews;
  panels: Panels;
  findings: Findings;
  attention: Attention;
}
