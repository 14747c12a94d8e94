// A person who has only the extension has no `gang8` to type, so advice names the editor's twin of a command.

const named = (title: string): string => `"Gang of 8: ${title}"`;

/** The first that fits wins. `gang8 resume --force` has no twin. */
const TWINS: [command: RegExp, title: string][] = [
  [/^dismissals\b/, 'Show Dismissed Findings'],
  [/^(show|runs|audit)\b/, 'Show Run'],
  [/^diff\b/, 'Open Review'],
  [/^versions\b/, 'Show Versions'],
  [/^commit\b/, 'Commit Delivery'],
  [/^answer\b/, 'Answer'],
  [/^decide\b/, 'Record Decision'],
  [/^delete\b/, 'Delete Run'],
  [/^eval\b/, 'Evaluate Seats'],
  [/^teams\b/, 'Run a Team'],
  [/^setup\b/, 'Set Up Seats'],
  [/^seats add-checker\b/, 'Add a Second Model as Checker'],
  [/^seats add\b/, 'Add a Seat'],
  [/^seats key\b/, 'Store a Key'],
  [/^seats probe\b/, 'Probe Seats'],
  [/^seats edit .* --model\b/, 'Pin a Model'],
  [/^seats edit\b/, 'Open Config'],
  [/^seats$/, 'Fix a Seat'],
];

const REWORDINGS: [RegExp, string][] = [
  [/`gang8 seats` shows/, 'the Roster shows'],
  [/ or with --(calls|usd|time)\b/, ''],
  [/Name one with --team; `gang8 teams` lists them/, `Name one after /team, or use ${named('Run a Team')}`],
  [/the output of `gang8 doctor --report`/, `what ${named('Show Output')} shows`],
  [/use --backend mock/, `use ${named('Run the Offline Demonstration')}`],
  [/\(--staged, /, `(${named('Review Staged Changes')}, `],
  [/ \(--size\), or resume with more --calls/, ', or raise limits.calls in the config and resume'],
];

export function editorHint(hint: string): string {
  return REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), hint).replace(
    /`gang8 ([^`]+)`/g,
    (whole, command: string) => {
      const twin = TWINS.find(([pattern]) => pattern.test(command));
      return twin ? named(twin[1]) : whole;
    },
  );
}
