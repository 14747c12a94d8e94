// What the help adds to the tree of commands: groups, and examples.
import type { Command } from 'commander';

const GROUPS: Record<string, string[]> = {
  'Start:': ['ask', 'goal', 'review'],
  'Talk:': ['steer', 'reply'],
  'Look:': ['runs', 'pending', 'watch', 'show', 'diff', 'versions', 'audit', 'screenshots', 'thread'],
  'Decide:': ['approve', 'deny', 'answer', 'test', 'undo', 'pause', 'resume', 'cancel', 'act'],
  'Take:': ['pick', 'restore', 'commit'],
  'Findings:': ['fix', 'keep', 'dismiss', 'dismissals'],
  'Keep:': ['export', 'delete', 'prune', 'decide', 'decisions', 'scores'],
  'Set up:': ['setup', 'seats', 'eval', 'doctor', 'teams', 'config', 'workspace', 'completion'],
  'For programs and agents:': ['serve', 'mcp', 'call', 'install', 'uninstall'],
};
const OTHERS = 'More:';

/** By the words that lead to a command. */
export const EXAMPLES: Record<string, string[]> = {
  '': [
    'goal --backend mock "a rate limiter"   # an offline demonstration',
    'setup                                  # find the models on this machine',
    'ask "why does the build fail?"',
    'review --base main',
  ],
  ask: [
    'ask "rename parse() to decode() everywhere"',
    'ask --mode council --seats claude,codex --chair claude --rounds 2 "queue or cron?"',
    'ask --attach error.log --timeout 90s --usd 0.50 "what went wrong?"',
    'ask --continue latest "and on Windows?"',
  ],
  goal: [
    'goal --plan "add a REST API with tests"',
    'goal --json --time 20m --progress-file progress.ndjson - < task.md',
  ],
  review: ['review', 'review --base main --fail-on P1', 'review --format sarif - < change.patch'],
  runs: ['runs --json', 'runs --cwd ../other-project'],
  show: ['show latest --evidence'],
  fix: ['fix latest 1'],
  keep: ['keep latest 1'],
  dismiss: ['dismiss latest 2 "the caller checks that already"'],
  diff: ['diff latest', 'diff latest --since read'],
  restore: ['restore latest 1'],
  commit: ['commit latest --message "Add a rate limiter"'],
  approve: [
    'approve latest',
    'approve latest --only src --only README.md',
    'approve latest --commit --branch fix/parser',
  ],
  steer: ['steer latest "use the existing logger"', 'steer latest --package api "return cents"'],
  reply: ['reply latest "and on Windows?"'],
  answer: ['answer latest "keep the old name as an alias"'],
  resume: ['resume latest --calls 600', 'resume latest --seat codex "use the existing logger"'],
  decide: ['decide latest "use a queue" --reason "jobs must survive a restart"'],
  export: [
    'export latest > run.md',
    'export latest --output change.patch',
    'export --all --output runs.jsonl',
  ],
  eval: [
    'eval --dry-run',
    'eval --lineup claude --lineup claude+codex --usd 20',
    'eval --show --format markdown',
  ],
  prune: ['prune --dry-run'],
  config: ['config show', 'config set limits.usd 2', 'config unset limits.usd'],
  'config set': ['config set roles.lead claude', `config set commands.allow '["npm test"]'`],
  workspace: ['workspace add api ~/code/api', 'pending --cwd api', 'workspace use api'],
  'seats add': ['seats add local --kind openai --preset ollama --model qwen3'],
  serve: ['serve', 'serve --port 0 --json'],
  call: [`call run.amend '{"run": "latest", "omit": ["notes.md"]}'`],
  install: ['install --dry-run', 'install claude codex'],
  completion: [
    'completion bash >> ~/.bashrc',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/gang8.fish',
    'completion powershell | Add-Content $PROFILE',
  ],
};

export function addHelp(program: Command): void {
  for (const command of program.commands)
    command.helpGroup(Object.keys(GROUPS).find((group) => GROUPS[group]?.includes(command.name())) ?? OTHERS);
  program.commandsGroup(OTHERS).helpCommand(true);
  program.addHelpText(
    'after',
    '\nExit codes: 0 go on, 1 failed, 2 usage, 3 no seat, 4 limit, 5 use with care, 6 config.',
  );
  addExamples(program, []);
}

function addExamples(command: Command, words: string[]): void {
  const examples = EXAMPLES[words.join(' ')]?.map((example) => `  gang8 ${example}`);
  if (examples) command.addHelpText('after', `\nExamples:\n${examples.join('\n')}`);
  for (const inner of command.commands) addExamples(inner, [...words, inner.name()]);
}
