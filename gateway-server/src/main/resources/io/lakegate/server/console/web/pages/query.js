import { path, post, withQuery } from '../api.js';
import { column, figure, grid } from '../components/grid.js';
import {
  ago,
  badge,
  card,
  codeBlock,
  facts,
  pageHeader,
  roleButton,
  stat,
} from '../components/parts.js';
import { empty, failure, loaded, notice } from '../components/states.js';
import { toast } from '../components/toast.js';
import { tags, useEffect, useState } from '../dom.js';
import { bytes, count, dateTime, duration, money, plural } from '../format.js';
import { refreshAll, useAction, useResource } from '../hooks.js';
import { tableLink } from '../router.js';

const { a, code, div, p, span, strong } = tags;

const HELD_FOR_APPROVAL = '55L01';

const ROUTE_COLUMNS = [
  column('Engine', (option) => strong(option.engine)),
  column('Choice', (option) => badge(option.chosen ? 'chosen' : 'passed_over')),
  column('Reason', (option) => option.reason, 'wide'),
  figure('Est. time', (option) => duration(option.estimatedMs)),
  figure('Est. cost', (option) => money(option.estimatedCost)),
];

const VERDICT_COLUMNS = [
  column('When', (each) => ago(each.at)),
  column('Verdict', (each) => badge(each.verdict)),
  column('Reason', (each) => each.reason || '–', 'wide'),
  column('Decided by', (each) => each.decidedBy ?? 'the guards'),
];

const origin = (query, tables) =>
  facts([
    ['User', a({ href: withQuery('#/queries', { user: query.user }) }, query.user)],
    ['Endpoint', query.endpoint],
    ['Protocol', query.protocol],
    ['Application', query.application],
    ['Shape', query.shape],
    ['Started', dateTime(query.startedAt)],
    [
      'Tables',
      tables.length ? tables.map((name) => div(a({ href: tableLink(name) }, name))) : null,
    ],
  ]);

/** The message is missing for those who may not see it, and for a statement that was held. */
function ending({ status, sqlState }, error) {
  if (sqlState === HELD_FOR_APPROVAL) {
    return notice(
      'warn',
      span('It was held for approval. Once granted, it runs as a new statement.'),
    );
  }
  const message =
    error ?? (status === 'denied' ? 'A guard or a rule refused it.' : 'It did not finish.');
  return (error || sqlState) && notice('bad', span(message), code(sqlState));
}

const details = ({ query, tables, rule, route, verdicts, error }) => [
  ending(query, error),
  div.stats(
    stat('Engine', query.engine ?? 'None', rule && `by the rule ${rule}`),
    stat('Took', duration(query.durationMs)),
    stat('Rows', count(query.rows)),
    stat('Planned', bytes(query.bytes), `in ${plural(query.files, 'file')}`),
    stat(
      'Estimated cost',
      money(query.cost),
      `${money(query.baselineCost)} on the costliest engine`,
    ),
  ),
  card(
    {
      title: 'Statement',
      actions:
        query.fingerprint &&
        a(
          { href: withQuery('#/queries', { fingerprint: query.fingerprint }) },
          'Similar statements',
        ),
    },
    query.sql === null ? p.muted('Only its sender and admins see the text.') : codeBlock(query.sql),
    origin(query, tables),
  ),
  card(
    { title: 'Route', lead: 'The engines as the router ranked them, the best first.', flush: true },
    route.length
      ? grid(ROUTE_COLUMNS, route)
      : empty('It was not routed', 'It ended before an engine was chosen, or needed none.'),
  ),
  card(
    { title: 'Guards', flush: true },
    verdicts.length
      ? grid(VERDICT_COLUMNS, verdicts)
      : empty('No verdict was recorded', 'The audit trail has no entry for this statement.'),
  ),
];

export function Query({ id }) {
  const [running, setRunning] = useState(false);
  const detail = useResource(path`queries/${id}`, { every: running ? 1000 : undefined });
  const status = detail.data?.query.status;
  useEffect(() => setRunning(status === 'running'), [status]);
  const cancel = useAction(async () => {
    await post(path`queries/${id}/cancel`);
    toast('The statement was cancelled.');
    refreshAll();
  });
  return [
    pageHeader(
      {
        title: 'Query',
        lead: id,
        mark: status && badge(status),
        parent: { href: '#/queries', title: 'Queries' },
      },
      running && roleButton('admin', { class: 'danger', onClick: cancel.run }, 'Cancel query'),
    ),
    failure(cancel.error),
    loaded(detail, details),
  ];
}
