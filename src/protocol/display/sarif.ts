// A review's findings as SARIF 2.1.0, which code hosts show on the lines of a pull request.
import { fingerprint } from '../hash.ts';
import type { RunReport } from '../run/report.ts';
import { describeDropouts } from '../seats.ts';
import { type Finding, standing } from '../work/check.ts';
import { describeFinding, stateOf } from './findings.ts';
import { lineHashes } from './line-hashes.ts';

/** Where a review's paths lie in the repository. */
export interface Sources {
  /** A path of the review as one from the repository's top. Undefined if it leads outside. */
  locate(path: string): string | undefined;
  /** The text of a file, by its path from the top. */
  read(path: string): string | undefined;
  /** From the top: a changed file. GitHub refuses the whole log for one result without a place. */
  anchor: string;
}

const RULES = {
  P1: { level: 'error', text: 'Wrong behaviour, lost data or a security hole' },
  P2: { level: 'warning', text: 'A real fault in a rarer case' },
  P3: { level: 'note', text: 'Worth knowing' },
  unfinished: { level: 'error', text: 'The review gave no verdict' },
};

export function toSarif(
  { check, status, error, degraded }: RunReport,
  version: string,
  sources: Sources,
): object {
  const rules = Object.entries(RULES)
    .filter(([id]) => id !== 'unfinished' || !check)
    .map(([id, { level, text }]) => ({ id, shortDescription: { text }, defaultConfiguration: { level } }));
  const troubles = [
    ...(error && status !== 'answered' ? [error.message] : []),
    ...describeDropouts(degraded),
    ...(check?.caveats ?? []),
    ...(check?.untried ? [check.untried] : []),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Gang of 8', version, rules } },
        invocations: [
          {
            executionSuccessful: status === 'answered',
            toolExecutionNotifications: troubles.map((text) => ({ message: messageOf(text) })),
          },
        ],
        // A code host would show even a suppressed result on its line.
        properties: {
          refuted: check?.findings
            .filter(({ status }) => status === 'refuted')
            .map((finding) => ({ finding: describeFinding(finding), evidence: finding.evidence })),
        },
        // An upload needs a list of results, and an empty one would read as a clean bill.
        results: (check && standing(check.findings).map((finding) => toResult(finding, sources))) ?? [
          {
            ruleId: 'unfinished',
            level: RULES.unfinished.level,
            message: messageOf(`${RULES.unfinished.text}. ${error?.message ?? `It is ${status}.`}`),
            locations: [locationOf(sources.anchor, { startLine: 1 })],
            partialFingerprints: { primaryLocationLineHash: 'unfinished:1' },
          },
        ],
      },
    ],
  };
}

function toResult(finding: Finding, { locate, read, anchor }: Sources): object {
  const { severity, path, quote, claim, grounded, seat, seats = [seat] } = finding;
  const file = path === undefined ? undefined : locate(path);
  const line = file && grounded ? finding.line : undefined;
  const own = fingerprint([path, quote ?? claim]).slice(0, 32);
  const text = file && line ? read(file) : undefined;
  const state = stateOf(finding);
  const remarks = [
    state === 'confirmed' && `(Confirmed. ${finding.trial ?? 'Its test fails.'})`,
    state === 'unverified' && '(Unverified: no test has shown it.)',
    !grounded && '(No quote of it was found.)',
    !file && `(It names ${path ? `${path}, which is not in the repository` : 'no file'}.)`,
  ];
  return {
    ruleId: severity,
    level: grounded ? RULES[severity].level : 'note',
    message: messageOf([claim, ...remarks].filter(Boolean).join(' ')),
    locations: [
      locationOf(file ?? anchor, {
        startLine: line ?? 1,
        snippet: line && quote ? { text: quote } : undefined,
      }),
    ],
    partialFingerprints: {
      'quote/v1': own,
      primaryLocationLineHash:
        (text && line && lineHashes(text, line).at(line - 1)) || `${own.slice(0, 16)}:1`,
    },
    properties: { seats, grounded, status: state === 'minor' ? 'unverified' : state, caused: finding.caused },
  };
}

function locationOf(path: string, region: object): object {
  // A lone surrogate cannot be encoded.
  const uri = path
    .replace(/\p{Cs}/gu, '\ufffd')
    .split('/')
    .map(encodeURIComponent)
    .join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/** In a plain message, square brackets make a link (3.11.6) and braces a placeholder (3.11.5). */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/(\\*)([[\]])/g, '$1$1\\$2').replace(/[{}]/g, '$&$&') };
}
