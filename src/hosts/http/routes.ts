// The route of each operation, worked out from its name, its authority and its input.
import type * as z from 'zod';
import { OPERATIONS, type OperationName } from '../../protocol/operations/table.ts';

export interface Route {
  operation: OperationName;
  /** Unique, where an operation has two routes. */
  id: string;
  summary: string;
  method: 'get' | 'post' | 'delete';
  /** With {braces} around a field of the input. */
  path: string;
  /** Fields that the route itself sets. */
  fixed?: Record<string, unknown>;
  /** The other fields: in the body of a POST, and otherwise in the query. */
  fields: Record<string, z.ZodType>;
  /** The field in the path. */
  subject?: string;
}

const CREATING = ['start', 'add', 'record'];
const REMOVING = ['delete', 'remove'];
/** There is one of these, so its name takes no plural. */
const SINGLE = ['config', 'consent', 'eval', 'report', 'sandbox'];

function routeOf(operation: OperationName, aboutOne = false): Route {
  const { summary, authority, input } = OPERATIONS[operation];
  const [noun = '', verb = ''] = operation.split('.');
  const shape: Record<string, z.ZodType> = input.shape;
  const isRequired = [undefined, null].every((none) => shape[noun]?.safeParse(none).success === false);
  const subject = (isRequired || aboutOne) && !CREATING.includes(verb) ? noun : undefined;
  const isRemoval = subject !== undefined && REMOVING.includes(verb);
  const isBare = isRemoval || ['list', 'show', ...CREATING].includes(verb);
  const action = verb.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const segments = [SINGLE.includes(noun) ? noun : `${noun}s`, subject && `{${subject}}`, !isBare && action];
  return {
    operation,
    id: operation,
    summary,
    method: authority === 'read' ? 'get' : isRemoval ? 'delete' : 'post',
    path: `/${segments.filter(Boolean).join('/')}`,
    fields: Object.fromEntries(Object.entries(shape).filter(([name]) => name !== subject)),
    subject,
  };
}

function goalRoute(): Route {
  const start = routeOf('run.start');
  const { mode, team, changes, ...fields } = start.fields;
  const summary = 'Start a goal: a run that splits a larger change into packages.';
  return { ...start, id: 'goal.start', summary, path: '/goals', fixed: { mode: 'goal' }, fields };
}

export const ROUTES: Route[] = (Object.keys(OPERATIONS) as OperationName[]).flatMap((name) => {
  const route = routeOf(name);
  if (name === 'run.start') return [route, goalRoute()];
  // An operation on one run or on all of them has a route for each.
  return name.startsWith('run.') && 'run' in route.fields
    ? [{ ...route, id: `${name}All` }, routeOf(name, true)]
    : route;
});

/** An output of this shape is a file, which `?download=true` sends as it is. */
export function givesFile({ operation }: Route): boolean {
  return ['filename', 'mediaType', 'base64'].every((field) => field in OPERATIONS[operation].output.shape);
}
