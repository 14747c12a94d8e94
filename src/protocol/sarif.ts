// A review's findings as SARIF 2.1.0, which code hosts show on the lines of a pull request.

import type { Finding } from './check.ts';
import { fingerprint } from './hash.ts';
import type { RunReport } from './report.ts';
import { describeDropouts } from './seats.ts';

const RULES = {
  P1: { level: 'error', text: 'Wrong behaviour, lost data or a security hole' },
  P2: { level: 'warning', text: 'A real fault in a rarer case' },
  P3: { level: 'note', text: 'Worth knowing' },
};

export function toSarif({ check, status, error, degraded }: RunReport, version: string): object {
  const rules = Object.entries(RULES).map(([id, { level, text }]) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  const troubles = [
    ...(error && status !== 'answered' ? [error.message] : []),
    ...describeDropouts(degraded),
    ...(check?.caveats ?? []),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Gang of 8', version, rules } },
        // An empty list of results from a review that never happened must not read as a clean bill.
        invocations: [
          {
            executionSuccessful: status === 'answered',
            toolExecutionNotifications: troubles.map((text) => ({ message: { text } })),
          },
        ],
        results: check?.findings.map(toResult),
      },
    ],
  };
}

function toResult({ severity, path, line, quote, claim, grounded, seat, seats = [seat] }: Finding): object {
  const region = line && grounded ? { startLine: line, snippet: { text: quote } } : undefined;
  const uri = path?.split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: severity,
    level: grounded ? RULES[severity].level : 'note',
    message: { text: grounded ? claim : `${claim} (Unconfirmed: no quote of it was found.)` },
    locations: uri
      ? [{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }]
      : [],
    partialFingerprints: { 'quote/v1': fingerprint([path, quote ?? claim]).slice(0, 32) },
    properties: { seats, grounded },
  };
}
