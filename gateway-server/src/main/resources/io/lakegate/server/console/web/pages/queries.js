import { hasRole } from '../api.js';
import { SearchBox, dropDown } from '../components/controls.js';
import { column, figure, pagedGrid } from '../components/grid.js';
import { ago, badge, card, pageHeader } from '../components/parts.js';
import { empty } from '../components/states.js';
import { h, tags } from '../dom.js';
import { bytes, duration, smallMoney } from '../format.js';
import { usePaged, useResource } from '../hooks.js';
import { queryLink, setParams } from '../router.js';

const { a, button, div } = tags;

const EXCERPT_LENGTH = 300;

const STATUSES = [
  ['', 'All finished'],
  ['running', 'Running'],
  ['ok', 'Succeeded'],
  ['failed', 'Failed'],
  ['denied', 'Denied'],
  ['cancelled', 'Cancelled'],
];

const DURATIONS = [
  ['', 'Any duration'],
  ...[100, 1000, 10_000, 60_000].map((ms) => [String(ms), `Over ${duration(ms)}`]),
];

export const statementLink = ({ id, sql }) =>
  a.statement(
    { href: queryLink(id), class: sql === null && 'muted' },
    sql?.slice(0, EXCERPT_LENGTH) ?? 'Only its sender and admins see the text',
  );

const COLUMNS = [
  column('Started', (query) => ago(query.startedAt)),
  column('Statement', statementLink, 'clipped'),
  column('User', (query) => query.user),
  column('Engine', (query) => query.engine ?? '–'),
  column('Status', (query) => badge(query.status)),
  figure('Planned', (query) => bytes(query.bytes)),
  figure('Took', (query) => duration(query.durationMs)),
  figure('Est. cost', (query) => smallMoney(query.cost)),
];

const namesIn = (resource, all) => [
  ['', all],
  ...(resource.data?.items ?? []).map(({ name }) => [name, name]),
];

export function Queries({ params }) {
  const { search, status, engine, endpoint, minDurationMs, user, fingerprint } = params;
  const filters = { search, status, engine, endpoint, minDurationMs, user, fingerprint };
  const queries = usePaged('queries', filters, { every: status === 'running' ? 2000 : 15_000 });
  const engines = useResource('engines?limit=1000');
  const endpoints = useResource('endpoints?limit=1000');
  const choose = (key, label, options) =>
    dropDown(label, params[key] ?? '', options, (value) => setParams({ [key]: value }));
  const removable = (key, label) =>
    button(
      { type: 'button', title: 'Remove this filter', onClick: () => setParams({ [key]: null }) },
      `${label} ✕`,
    );
  const whenEmpty = Object.values(filters).some(Boolean)
    ? empty('No query matches', a({ href: '#/queries' }, 'Clear the filters'))
    : empty(
        'No queries yet',
        'Whatever clients send by Postgres, MySQL, Flight SQL or MCP is listed here.',
      );
  return [
    pageHeader({
      title: 'Queries',
      lead: 'Open one to see where it ran and why, and what the guards said.',
    }),
    div.toolbar(
      h(SearchBox, {
        value: search,
        placeholder: hasRole('admin') ? 'Search SQL' : 'Search your own SQL',
        onSearch: (text) => setParams({ search: text }),
      }),
      choose('status', 'Status', STATUSES),
      choose('engine', 'Engine', namesIn(engines, 'All engines')),
      choose('endpoint', 'Endpoint', namesIn(endpoints, 'All endpoints')),
      choose('minDurationMs', 'Duration', DURATIONS),
      user && removable('user', `From ${user}`),
      fingerprint && removable('fingerprint', 'Similar statements'),
    ),
    card({ flush: true }, pagedGrid(queries, COLUMNS, whenEmpty)),
  ];
}
