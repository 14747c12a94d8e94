// Every skill that a seat may ask for. What is not listed here is denied.
import type { Skills } from '../engine/ports/skills.ts';
import { messageOf } from '../protocol/problem.ts';
import { listDir } from './list-dir.ts';
import { readFile } from './read-file.ts';
import { searchProject } from './search-project.ts';
import { refuse, type Skill } from './skill.ts';
import { type Files, viewOf } from './view.ts';

const SKILLS: Skill[] = [readFile, listDir, searchProject];

export function createSkills(files: Files): Skills {
  return {
    usage: SKILLS.map(({ name, usage }) => `${name} ${usage}`),

    async use({ name, args }, staged, signal) {
      const skill = SKILLS.find((candidate) => candidate.name === name.toLowerCase());
      if (!skill)
        return refuse(
          `There is no skill named ${name}. There are: ${SKILLS.map((known) => known.name).join(', ')}.`,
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
