import type { Panels } from './panel.ts';
import type { Projects } from './projects.ts';
import type { Reviews } from './review.ts';

/** What commands and chat work with. */
export interface Editor {
  projects: Projects;
  reviews: Reviews;
  panels: Panels;
}
