// What every seat is told about the project, gathered once per run.
import type { Run } from '../engine/run.ts';
import { paragraphs, tagged } from '../protocol/text/markup.ts';
import { showAttachments } from './attachments.ts';
import { projectMap } from './project-map.ts';
import { rulesOf } from './rule-files.ts';

export interface ProjectContext {
  /** The project's rules and whatever was attached to the request, ready for a prompt. */
  rules: string;
  /** Where those rules came from. Older runs did not record it. */
  ruleFiles?: string[];
  map: string;
  skills: string[];
}

export async function projectContext(run: Run): Promise<ProjectContext> {
  const [project, attached] = await Promise.all([survey(run), showAttachments(run)]);
  return { ...project, rules: paragraphs(project.rules, attached) };
}

/** The context without the attachments. */
export function survey(run: Run): Promise<ProjectContext> {
  return run.root.step('briefing', null, async (services) => {
    const { project, skills } = services;
    const levels = project.prefix.split('/');
    const folders = levels.map((_, index) => '../'.repeat(levels.length - 1 - index));
    const [files, rules] = await Promise.all([project.list(), rulesOf(services, folders)]);
    return {
      rules: paragraphs(
        rules.files.some((path) => path.startsWith('../')) &&
          `The project is the folder ${project.prefix} of a repository, whose rules hold here too. Where rules differ, the nearer folder's hold. Your paths start at the project, and you cannot reach what lies above it.`,
        rules.text,
      ),
      ruleFiles: rules.files,
      map: tagged('project-map', projectMap(files)),
      skills: await skills.usage(),
    };
  });
}
