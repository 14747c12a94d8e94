// A goal's packages and what waits for what.
import { Graph, layout } from '@dagrejs/dagre';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { inputsOf } from '../src/protocol/dependencies.ts';
import type { Package, PackageState } from '../src/protocol/plan.ts';
import type { RunState } from '../src/protocol/state.ts';
import { oneLine } from '../src/protocol/words.ts';

const NODE = { width: 190, height: 56 };
const MARKS: Record<PackageState, string> = {
  waiting: '○',
  writing: '✎',
  reviewing: '◐',
  done: '✓',
  failed: '✕',
};

interface Point {
  x: number;
  y: number;
}

interface Drawing {
  width: number;
  height: number;
  centres: Map<string, Point>;
  edges: { key: string; waits: boolean; points: Point[] }[];
}

export function PackageGraph({
  packages,
  live,
}: {
  packages: RunState['packages'];
  live: boolean;
}): JSX.Element {
  // States change all the time; the shape changes only with the plan.
  const shape = JSON.stringify(
    packages.map(({ id, after, requires, contracts }) => [id, after, requires, contracts]),
  );
  const { width, height, centres, edges } = useMemo(() => draw(packages), [shape]);
  return (
    <section>
      <h2>Packages</h2>
      <div class={live ? 'graph live' : 'graph'}>
        <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
          <title>The packages and their dependencies</title>
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="7"
            markerHeight="7"
            orient="auto"
          >
            <path d="M0 0 8 4 0 8z" />
          </marker>
          {edges.map(({ key, waits, points }) => (
            <path
              key={key}
              class={waits ? 'edge' : 'edge contract'}
              d={curve(points)}
              marker-end="url(#arrow)"
            />
          ))}
          {packages.map(({ id, title, owner, state }) => {
            const { x = 0, y = 0 } = centres.get(id) ?? {};
            return (
              <g
                key={id}
                class={`package ${state}`}
                transform={`translate(${x - NODE.width / 2} ${y - NODE.height / 2})`}
              >
                <title>{`${title} (${id}): ${state}, owned by ${owner}`}</title>
                <rect {...NODE} rx="6" />
                <text x="12" y="23" class="name">
                  {oneLine(title, 24)}
                </text>
                <text x="12" y="42">{`${MARKS[state]} ${state} · ${oneLine(owner, 14)}`}</text>
              </g>
            );
          })}
        </svg>
      </div>
      {edges.length > 0 && (
        <p class="quiet">
          A solid arrow waits for files. A dashed one hands over a contract and does not wait.
        </p>
      )}
    </section>
  );
}

function draw(packages: Package[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 16, ranksep: 56, marginx: 2, marginy: 2 });
  // Prefixed, because the library keeps nodes in a plain object and an id may be "constructor".
  const nodeOf = (id: string): string => `package:${id}`;
  for (const item of packages) {
    graph.setNode(nodeOf(item.id), { ...NODE });
    for (const id of item.contracts)
      if (id !== item.id) graph.setEdge(nodeOf(id), nodeOf(item.id), { waits: false });
    for (const { id } of inputsOf(item, packages))
      graph.setEdge(nodeOf(id), nodeOf(item.id), { waits: true });
  }
  layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    centres: new Map(packages.map(({ id }) => [id, graph.node(nodeOf(id))])),
    edges: graph.edges().map((edge) => ({ key: `${edge.v} ${edge.w}`, ...graph.edge(edge) })),
  };
}

function curve(points: Point[]): string {
  const [start, ...rest] = points.map(({ x, y }) => `${x} ${y}`);
  return `M${start} ${rest.length === 2 ? 'Q' : 'L'}${rest.join(' ')}`;
}
