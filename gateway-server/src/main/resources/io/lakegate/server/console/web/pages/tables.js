import { SearchBox, dropDown, segmented } from '../components/controls.js';
import { column, figure, pagedGrid } from '../components/grid.js';
import { badge, card, pageHeader } from '../components/parts.js';
import { empty } from '../components/states.js';
import { h, tags } from '../dom.js';
import { bytes, compact, count, percent, plural, words } from '../format.js';
import { usePaged } from '../hooks.js';
import { setParams, tableLink } from '../router.js';

const { a, code, div, span } = tags;

const TIERS = [
  ['', 'All'],
  ...['critical', 'warning', 'healthy'].map((tier) => [tier, words(tier)]),
];

const ORDERS = [
  ['worst', 'Worst first'],
  ['name', 'By name'],
  ['bytes', 'Largest first'],
  ['files', 'Most files first'],
  ['reads', 'Most read first'],
];

const COLUMNS = [
  column('Table', (table) => a({ href: tableLink(table.name) }, table.name), 'name'),
  column('Health', (table) => badge(table.tier)),
  column(
    'Findings',
    (table) => span.muted(table.insights.map((each) => words(each.kind)).join(', ') || '–'),
    'name',
  ),
  figure('Size', (table) => bytes(table.bytes)),
  figure('Rows', (table) => compact(table.rows)),
  figure('Files', (table) => count(table.dataFiles)),
  figure('Small', (table) => percent(table.dataFiles ? table.smallFiles / table.dataFiles : null)),
  figure('Reads', (table) => count(table.reads)),
  figure('Scanned per read', (table) => percent(table.scannedShare)),
];

export function Tables({ params: { search, tier = '', sort = 'worst' } }) {
  const tables = usePaged('tables', { search, tier, sort }, { every: 30_000 });
  const filtered = search || tier;
  const total = tables.data?.total;
  const whenEmpty = filtered
    ? empty('No table matches', a({ href: '#/tables' }, 'Clear the filters'))
    : empty(
        'The lake has no tables yet',
        'Send ',
        code('CREATE TABLE'),
        ', or configure a catalog.',
      );
  return [
    pageHeader({ title: 'Tables', lead: 'Every table, graded from its metadata and its reads.' }),
    div.toolbar(
      h(SearchBox, {
        value: search,
        placeholder: 'Search tables',
        onSearch: (text) => setParams({ search: text }),
      }),
      segmented('Health', tier, TIERS, (chosen) => setParams({ tier: chosen })),
      dropDown('Order', sort, ORDERS, (chosen) => setParams({ sort: chosen })),
      span.muted.pushed({ role: 'status' }, total != null && plural(total, 'table')),
    ),
    card({ flush: true }, pagedGrid(tables, COLUMNS, whenEmpty)),
  ];
}
