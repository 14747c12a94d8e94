// The skills that only look, and so need no approval. agent/skills/registry.ts has the others.
import type { Files, Machine } from '../engine/ports/services.ts';
import type { Skills } from '../engine/ports/skills.ts';
import { viewOf } from '../engine/ports/view.ts';
import type { WebConfig } from '../protocol/config/web.ts';
import { messageOf } from '../protocol/problem.ts';
import { gitSnapshot } from './git-snapshot.ts';
import { readFile } from './read-file.ts';
import { listDir } from './search/list-dir.ts';
import { searchProject } from './search/search-project.ts';
import { refuse, type Skill } from './skill.ts';
import { WebAccess, type WebRecord } from './web/access.ts';
import type { Network } from './web/guard.ts';
import { webFetch, webSearch } from './web/skills.ts';

export interface SkillSettings extends Omit<WebRecord, 'hosts'>, Pick<Skills, 'allowHost'> {
  machine: Machine;
  network?: Network;
  /** The run's, with which secrets are masked. */
  salt: string;
  web(): Promise<WebConfig>;
}

export function createSkills(files: Files, settings: SkillSettings): Skills {
  const { machine, network, web, consulted, allowHost } = settings;
  const hosts = async (): Promise<string[]> => {
    const { allow, projects } = await web();
    return [...allow, ...(projects[files.project.root] ?? [])];
  };
  const access = new WebAccess({ ...settings, hosts }, files.blobs);
  const available = async (): Promise<Skill[]> => {
    const { search, fetch } = await web();
    return [
      readFile,
      listDir,
      searchProject(settings.salt),
      gitSnapshot(files.project.root, machine),
      ...(search ? [webSearch(access, search, machine)] : []),
      ...(fetch ? [webFetch(access, network)] : []),
    ];
  };

  return {
    consulted,
    allowHost,
    usage: async () => (await available()).map(({ name, usage }) => `${name} ${usage}`),
    specs: async () => (await available()).map(({ name, spec }) => ({ name, ...spec })),

    async use({ name, args }, staged, signal) {
      const skills = await available();
      const skill = skills.find((candidate) => candidate.name === name.toLowerCase());
      if (!skill)
        return refuse(
          `${name} is not available in that form here. There are: ${skills.map((known) => known.name).join(', ')}.`,
        );
      const parsed = skill.args.safeParse(args);
      if (!parsed.success) return refuse(`Those arguments do not fit. Use: ${skill.name} ${skill.usage}`);
      try {
        return await skill.run(parsed.data, viewOf(files, staged), signal);
      } catch (error) {
        return refuse(`${skill.name} failed: ${messageOf(error)}`);
      }
    },
  };
}
