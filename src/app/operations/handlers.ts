import type { OperationName, OutputOf, ParsedInputOf } from '../../protocol/operations/table.ts';
import type { Context } from '../context.ts';
import type { Evaluator } from '../eval/evaluator.ts';
import type { Runner } from '../runs/runner.ts';

export type Parts = Context & { runner: Runner; evaluator: Evaluator };

/** An input's `run` is a full id by the time a handler sees it. */
export type Handlers<Names extends OperationName = OperationName, Given = Parts> = {
  [Name in Names]: (input: ParsedInputOf<Name>, parts: Given) => Promise<OutputOf<Name>>;
};
