// Looking at the disk, as quickly as it allows.
import * as fs from 'node:fs';
import * as background from 'node:fs/promises';
import { systemCode } from '../protocol/problem.ts';
import { quickly } from './pace.ts';

export function lstat(path: string): Promise<fs.Stats> {
  return quickly(
    () => fs.lstatSync(path),
    () => background.lstat(path),
  );
}

export function entriesIn(folder: string): Promise<fs.Dirent[]> {
  const options = { withFileTypes: true } as const;
  return quickly(
    () => fs.readdirSync(folder, options),
    () => background.readdir(folder, options),
  );
}

export function isWritable(file: string): Promise<boolean> {
  const { W_OK } = fs.constants;
  return quickly(
    () => fs.accessSync(file, W_OK),
    () => background.access(file, W_OK),
  ).then(
    () => true,
    () => false,
  );
}

export function readFile(file: string): Promise<Buffer> {
  return quickly<Buffer>(
    () => fs.readFileSync(file),
    () => background.readFile(file),
  );
}

export function readIfThere(file: string): Promise<Buffer | null> {
  return readFile(file).catch((error: unknown) => {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  });
}
