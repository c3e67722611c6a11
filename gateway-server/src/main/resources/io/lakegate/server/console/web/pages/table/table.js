import { path } from '../../api.js';
import { tabs } from '../../components/controls.js';
import { badge, pageHeader, remedy, stat } from '../../components/parts.js';
import { loaded } from '../../components/states.js';
import { h, tags } from '../../dom.js';
import { bytes, capital, compact, count, percent, plural, words } from '../../format.js';
import { useResource } from '../../hooks.js';
import { setParams } from '../../router.js';
import { Columns, Events, Partitions, Policy } from './details.js';
import { FileRanges } from './file-ranges.js';
import { FileSizes } from './file-sizes.js';
import { JobPanel, useJob } from './job.js';
import { Recommendation } from './recommendation.js';
import { Snapshots } from './snapshots.js';

const { div, li, span, ul } = tags;

const Layout = (props) => [
  h(FileRanges, props),
  div.layoutRow(h(Recommendation, props), h(FileSizes, props)),
];

const VIEWS = {
  layout: Layout,
  partitions: Partitions,
  snapshots: Snapshots,
  columns: Columns,
  policy: Policy,
  events: Events,
};

const TABS = Object.keys(VIEWS).map((name) => [name, words(name)]);

const figures = (table) =>
  div.stats(
    stat(
      'Size',
      bytes(table.bytes),
      `${compact(table.rows)} rows, ${plural(table.partitions, 'partition')}`,
    ),
    stat(
      'Data files',
      count(table.dataFiles),
      `${count(table.smallFiles)} small, ${plural(table.deleteFiles, 'delete file')}`,
    ),
    stat('Snapshots', count(table.snapshots), plural(table.manifests, 'manifest')),
    stat('Reads', count(table.reads), 'recorded recently'),
    stat('Scanned per read', percent(table.scannedShare), 'of the table, when filtered'),
  );

const findings = (insights) =>
  insights.length > 0 &&
  ul.card.findings(
    { 'aria-label': 'Findings' },
    insights.map((each) =>
      li(badge(each.severity), span(capital(each.cause), ' ', remedy(each.remedy))),
    ),
  );

function describe({ design, mode }) {
  const by = (verb, terms) => terms.length > 0 && `${verb} by ${terms.join(', ')}`;
  return [
    design.comment,
    `Iceberg v${design.formatVersion}`,
    by('partitioned', design.partitionedBy) || 'not partitioned',
    by('sorted', design.sortedBy) || 'not sorted',
    `${mode} maintenance`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Table({ id: name, params }) {
  const address = path`tables/${name}`;
  const resource = useResource(address, { every: 15_000 });
  const job = useJob(name);
  const tab = Object.hasOwn(VIEWS, params.tab) ? params.tab : 'layout';
  const known = resource.data;
  return [
    pageHeader({
      title: known?.summary.name ?? name,
      mark: known && badge(known.summary.tier),
      lead: known?.design && describe(known),
      parent: { href: '#/tables', title: 'Tables' },
    }),
    loaded(resource, (detail) => [
      figures(detail.summary),
      findings(detail.summary.insights),
      h(JobPanel, { job }),
      tabs('View', tab, TABS, (chosen) => setParams({ tab: chosen })),
      h(VIEWS[tab], {
        name,
        address,
        detail,
        job,
        params,
        version: detail.design?.currentSnapshotId,
      }),
    ]),
  ];
}
