import { post } from '../../api.js';
import { column, figure, grid } from '../../components/grid.js';
import { card, estimateMark, stat } from '../../components/parts.js';
import { failure, notice } from '../../components/states.js';
import { tags, useState } from '../../dom.js';
import { count, money, moneyChange, plural } from '../../format.js';
import { useAction } from '../../hooks.js';
import { statementLink } from '../queries.js';

const { button, details, div, p, span, summary } = tags;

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

function report(replay) {
  if (replay.replayed === 0) {
    return p('The draft is valid, but there are no recent queries to replay.');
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
    replay.moved > 0 && [
      grid(FLOW_COLUMNS, replay.flows),
      details(summary('The newest that would move'), grid(EXAMPLE_COLUMNS, replay.examples)),
    ],
    p.muted(replay.basis),
  ];
}

export function WhatIf({ text, parse }) {
  const [last, setLast] = useState(null);
  const replay = useAction(async () => {
    setLast(null);
    setLast({ text, replay: await post('routing-rules/what-if', parse()) });
  });
  return card(
    {
      title: 'What if',
      actions: button({ type: 'button', disabled: replay.busy, onClick: replay.run }, 'Replay recent queries'),
    },
    failure(replay.error),
    last && last.text !== text && notice('warn', span('The rules have changed since this replay.')),
    last
      ? report(last.replay)
      : p.muted('Checks the rules above, and shows which of the last 1,000 queries they would move. Nothing runs or changes.'),
  );
}
