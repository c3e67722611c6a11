// The views of a table that are plain lists.
import { EVENT_COLUMNS } from '../../components/events.js';
import { column, figure, grid, pagedGrid } from '../../components/grid.js';
import { badge, card, chip, meter } from '../../components/parts.js';
import { empty } from '../../components/states.js';
import { tags } from '../../dom.js';
import { bytes, count } from '../../format.js';
import { usePaged } from '../../hooks.js';

const { a, code, div, span, strong } = tags;

const partitionName = ({ name }) =>
  name === null ? span.muted('Only admins see the name') : code(name || 'The whole table');

const PARTITION_COLUMNS = [
  column('Partition', partitionName, 'wide'),
  column('Health', (partition) => badge(partition.tier)),
  figure('Size', ({ files }) => bytes(files.bytes)),
  figure('Rows', ({ files }) => count(files.rows)),
  figure('Files', ({ files }) => count(files.dataFiles)),
  figure('Small', ({ files }) => count(files.smallFiles)),
  figure('Delete files', ({ files }) => count(files.deleteFiles)),
];

export function Partitions({ address }) {
  return card(
    { title: 'Partitions', lead: 'Up to 100, the worst first.', flush: true },
    pagedGrid(
      usePaged(`${address}/partitions`),
      PARTITION_COLUMNS,
      empty('No partitions', 'The table has no data files.'),
    ),
  );
}

export function Columns({ address, detail }) {
  const reads = Math.max(1, detail.summary.reads);
  const use = (title, key) =>
    column(title, (each) =>
      div.gauge({ class: !each[key] && 'muted' }, meter(each[key] / reads), count(each[key])),
    );
  const columns = [
    column('Column', (each) => div(strong(each.name), div.muted(each.comment)), 'wide'),
    column('Type', (each) => code(each.type, each.required && ' not null'), 'name'),
    use('Read', 'reads'),
    use('Filtered', 'filters'),
    use('Joined', 'joins'),
    use('Grouped', 'groupings'),
  ];
  return card(
    { title: 'Column use', lead: 'How many of the recorded reads used each column.', flush: true },
    pagedGrid(usePaged(`${address}/columns`, {}, { limit: 100 }), columns),
  );
}

const POLICY_COLUMNS = [
  column('Key', (setting) => code(setting.key)),
  column('Value', (setting) => setting.value ?? span.muted('not set')),
  column(
    'Set by',
    ({ origin }) => (origin === 'default' ? span.muted(origin) : chip(origin)),
    'wide',
  ),
];

export function Policy({ detail }) {
  return card(
    {
      title: 'Effective policy',
      lead: 'For each key, the most specific scope that sets it wins.',
      actions: a({ href: '#/policies' }, 'Edit policies'),
      flush: true,
    },
    grid(POLICY_COLUMNS, detail.policy),
  );
}

export function Events({ name }) {
  return card(
    { flush: true },
    pagedGrid(
      usePaged('events', { table: name }, { limit: 25, every: 15_000 }),
      EVENT_COLUMNS,
      empty(
        'No maintenance yet',
        'Each step that is run or recommended is listed here, with its reason.',
      ),
    ),
  );
}
