import { withQuery } from '../api.js';
import { segmented } from '../components/controls.js';
import { LAKE_EVENT_COLUMNS } from '../components/events.js';
import { column, pagedGrid } from '../components/grid.js';
import {
  badge,
  card,
  estimateMark,
  pageHeader,
  remedy,
  stat,
  toneOf,
} from '../components/parts.js';
import { empty, loaded, notice } from '../components/states.js';
import { TimeChart } from '../components/time-chart.js';
import { h, tags } from '../dom.js';
import {
  bytes,
  capital,
  compact,
  count,
  fromNow,
  money,
  percent,
  plural,
  words,
} from '../format.js';
import { usePaged, useResource } from '../hooks.js';
import { setParams, tableLink } from '../router.js';

const { a, code, div, span, strong } = tags;

const EVERY_MS = 15_000;
const LEAST_STEPS = 20;
const CACHE = '(cache)';
const TIERS = ['critical', 'warning', 'healthy'];
const RANGES = ['hour', 'day', 'week', 'month'].map((range) => [range, words(range)]);

const INSIGHT_COLUMNS = [
  column('Severity', (insight) => badge(insight.severity)),
  column('Table', (insight) => a({ href: tableLink(insight.table) }, insight.table), 'name'),
  column('Finding', (insight) => div(capital(insight.cause), div(remedy(insight.remedy))), 'wide'),
];

const health = (lake) =>
  div.stats(
    div.stat.tiers(
      div.statLabel('Table health'),
      div.tierCounts(
        TIERS.map((tier) =>
          a(
            { href: `#/tables?tier=${tier}`, class: toneOf(tier) },
            span.statValue(count(lake[tier])),
            words(tier),
          ),
        ),
      ),
      div.tierBar(
        TIERS.filter((tier) => lake[tier] > 0).map((tier) =>
          span({ class: toneOf(tier), style: { flexGrow: lake[tier] } }),
        ),
      ),
    ),
    stat('Stored', bytes(lake.bytes), `in ${plural(lake.tables, 'table')}`),
    stat(
      'Data files',
      count(lake.dataFiles),
      `${percent(lake.smallFiles / Math.max(1, lake.dataFiles))} are too small`,
    ),
    stat(
      'Running now',
      count(lake.runningQueries),
      a({ href: '#/queries?status=running' }, 'See running queries'),
    ),
  );

function chart(spend, title, key, props) {
  // A gateway that is younger than the period would leave most of the chart empty.
  const firstUsed = spend.times.findIndex((_, i) => spend.engines.some((each) => each.queries[i]));
  const from = Math.max(0, Math.min(firstUsed, spend.times.length - LEAST_STEPS));
  const series = spend.engines
    .map((each) => ({ name: each.engine, values: each[key].slice(from) }))
    .sort((one, other) => (one.name === CACHE) - (other.name === CACHE));
  const chartProps = {
    label: title,
    times: spend.times.slice(from),
    step: spend.stepSeconds,
    series,
  };
  return h(TimeChart, { ...chartProps, ...props });
}

const saving = (title, value, basis) =>
  div.saving(div.statLabel(title, estimateMark()), div.statValue(value), div.statNote(basis));

function usage(spend) {
  if (spend.total.queries === 0) {
    return card({}, empty('No queries in this period', 'Connect a client, or look further back.'));
  }
  const { total, routingSaving, bytesSkipped } = spend;
  const unpriced = empty(
    'Nothing was charged',
    'Give each engine a ',
    code('price'),
    ' to see spend.',
  );
  return div.usage(
    card(
      { title: 'Queries by engine', actions: strong(count(total.queries)) },
      chart(spend, 'Queries by engine', 'queries', {
        format: count,
        axisFormat: compact,
        whole: true,
      }),
    ),
    card(
      { title: 'Spend by engine', actions: [estimateMark(), strong(money(total.cost))] },
      total.cost > 0
        ? chart(spend, 'Estimated spend by engine', 'cost', { format: money, axisFormat: money })
        : unpriced,
    ),
    div.card.savings(
      saving('Saved by routing', money(routingSaving.estimate), routingSaving.basis),
      saving('Reading saved by sorting', bytes(bytesSkipped.estimate), bytesSkipped.basis),
    ),
  );
}

const graded = (lake) => (lake ? ` Tables were graded ${fromNow(lake.surveyedAt)}.` : '');

export function Overview({ params: { range = 'day' } }) {
  const lake = useResource('overview', { every: EVERY_MS });
  const spend = useResource(withQuery('spend', { range }), { every: EVERY_MS });
  const insights = usePaged('insights', {}, { limit: 5, every: EVERY_MS });
  const events = usePaged('events', {}, { limit: 5, every: EVERY_MS });
  const lead = `The lake's health, and where the money goes.${graded(lake.data)}`;
  return [
    pageHeader(
      { title: 'Overview', lead },
      segmented('Period', range, RANGES, (chosen) => setParams({ range: chosen })),
    ),
    lake.data?.maintenancePaused &&
      notice('warn', span('Maintenance is paused. To go on, an admin runs:'), code('lakegate resume')),
    loaded(lake, health, 'Grading the tables…'),
    loaded(spend, usage),
    card(
      { title: 'What needs attention', lead: 'The worst and the most read first.', flush: true },
      pagedGrid(
        insights,
        INSIGHT_COLUMNS,
        empty(
          'Nothing needs attention',
          'Small files, stale snapshots and poor layouts show up here.',
        ),
      ),
    ),
    card(
      { title: 'What the agent has done', flush: true },
      pagedGrid(
        events,
        LAKE_EVENT_COLUMNS,
        empty(
          'No maintenance yet',
          'Open a table to run some, or let a policy choose the adaptive mode.',
        ),
      ),
    ),
  ];
}
