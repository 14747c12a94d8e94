// The executable bit, as git sees it: the owner's. Windows has none, so nothing is ever turned there.

const EXECUTE = 0o111;

export const PERMISSIONS = 0o7777;

/** Whether a file with this mode must change to be as `executable` says. */
export function mustTurn(mode: number, executable: boolean | undefined): executable is boolean {
  return process.platform !== 'win32' && executable !== undefined && executable !== ((mode & 0o100) !== 0);
}

/** Turned on, it lets run whoever may read, or whoever could when the file had the mode `earlier`. */
export function turned(mode: number, executable: boolean, earlier?: number): number {
  const bits = earlier ?? (executable ? (mode >> 2) | 0o100 : 0);
  return (mode & PERMISSIONS & ~EXECUTE) | (bits & EXECUTE);
}
