// Why a commit makes no case. Each follows "It".

export const LEFT_OUT = {
  first: 'has no parent in this clone',
  noTests: 'changes no test',
  noSource: 'changes only tests or prose',
  large: 'is too large',
  terse: 'has a message that says too little',
  names: 'has tests that need many new names',
  noCommand: 'has no known way to run its tests',
  patch: 'has a patch that does not apply',
  unknownTest: 'names a test that it does not have',
  broken: 'has tests that do not run to their end in the sandbox',
  passes: 'has no test that fails on the parent and passes on the commit',
  flaky: 'has tests that differ between two runs',
} as const;
