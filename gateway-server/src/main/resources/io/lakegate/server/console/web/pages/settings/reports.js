// The answers to "what if", for rules and for policies.
import { column, figure, grid } from '../../components/grid.js';
import { estimateMark, stat } from '../../components/parts.js';
import { tags } from '../../dom.js';
import { count, money, moneyChange, plural } from '../../format.js';
import { statementLink } from '../queries.js';

const { code, details, div, p, span, summary } = tags;

const place = ({ engine, refused }) => (refused ? 'refused' : (engine ?? 'the gateway'));

const FLOW_COLUMNS = [
  column('Move', (flow) => `${flow.from ?? 'refused'} → ${flow.to ?? 'refused'}`, 'wide'),
  figure('Queries', (flow) => count(flow.queries)),
  figure('Est. change in cost', (flow) => moneyChange(flow.costChange)),
];

const EXAMPLE_COLUMNS = [
  column('Statement', (move) => statementLink(move.query), 'clipped'),
  column('Move', (move) => `${place(move.before)} → ${place(move.after)}`),
  column('Rule', (move) => move.after.rule ?? '–'),
];

export function rulesReport(replay) {
  if (replay.replayed === 0) {
    return p('The rules are valid, but there are no recent queries to replay.');
  }
  return [
    div.stats(
      stat('Would move', count(replay.moved), `of ${plural(replay.replayed, 'query', 'queries')}`),
      stat(
        ['Change in cost', estimateMark()],
        moneyChange(replay.costChange),
        `from ${money(replay.costBefore)} to ${money(replay.costAfter)}`,
      ),
    ),
    p.muted(replay.basis),
    replay.moved > 0 && [
      grid(FLOW_COLUMNS, replay.flows),
      details(summary('The newest that would move'), grid(EXAMPLE_COLUMNS, replay.examples)),
    ],
  ];
}

const examples = (effect) =>
  span.muted(effect.examples.join(', '), effect.tables > effect.examples.length && '…');

const EFFECT_COLUMNS = [
  column('Key', (effect) => code(effect.key)),
  column('Change', (effect) => `${effect.before ?? 'not set'} → ${effect.after ?? 'not set'}`),
  figure('Tables', (effect) => count(effect.tables)),
  column('Among them', examples, 'wide'),
];

export const policiesReport = ({ tables, changed, effects }) => [
  p(`The policies are valid, and would change ${count(changed)} of ${plural(tables, 'table')}.`),
  changed > 0 && grid(EFFECT_COLUMNS, effects),
];
