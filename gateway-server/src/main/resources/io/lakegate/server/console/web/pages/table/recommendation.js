import { Dialog } from '../../components/dialog.js';
import { column, figure, grid } from '../../components/grid.js';
import { ago, card, estimateMark, roleButton } from '../../components/parts.js';
import { failure, loaded } from '../../components/states.js';
import { h, tags, useState } from '../../dom.js';
import { bytes, capital, count, plural, times } from '../../format.js';
import { useAction, useResource } from '../../hooks.js';

const { details, div, li, p, summary, ul } = tags;

function inWords({ order, rowGroupRows, bloomColumns }) {
  return [
    order === 'none' ? 'In the order of arrival' : `Sorted by ${order}`,
    rowGroupRows && `in row groups of ${count(rowGroupRows)}`,
    bloomColumns.length > 0 && `with Bloom filters on ${bloomColumns.join(', ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

const VERDICTS = {
  change: 'Change the layout',
  repair: 'Keep the layout, and rewrite the files that waste reads',
  keep: 'Keep the layout',
  pinned: 'A policy sets the layout',
};

const CANDIDATE_COLUMNS = [
  column('Layout', (each) => inWords(each.layout), 'wide'),
  figure('Per read', (each) => bytes(each.bytesPerRead)),
  figure('Predicted gain', (each) => times(each.gain)),
];

const OUTCOME_COLUMNS = [
  column('When', (each) => ago(each.at)),
  column('Layout', (each) => capital(each.layout), 'wide'),
  figure('Predicted', (each) => times(each.predictedGain)),
  figure('Realised', (each) => times(each.realisedGain)),
];

const gain = ({ predictedGain, reads, rewriteBytes }) =>
  div.gain(
    div.statLabel('Predicted gain', estimateMark()),
    div.statValue(`${times(predictedGain)} fewer bytes`),
    div.statNote(`From ${plural(reads, 'recorded read')}; rewrites ${bytes(rewriteBytes)}`),
  );

const folded = (title, columns, rows, open) =>
  rows.length > 0 && details({ open }, summary(`${title} (${rows.length})`), grid(columns, rows));

const advice = (layout) => [
  div.advice(
    div(
      div.statLabel(VERDICTS[layout.verdict]),
      div.adviceLayout(inWords(layout.recommended)),
      layout.verdict === 'change' && div.statNote(`Now: ${inWords(layout.current)}`),
    ),
    layout.verdict !== 'keep' && layout.predictedGain > 1 && gain(layout),
  ),
  ul.reasons(layout.reasons.map((reason) => li(capital(reason)))),
  folded('Layouts that were weighed', CANDIDATE_COLUMNS, layout.candidates),
  folded('Earlier rewrites', OUTCOME_COLUMNS, layout.outcomes, layout.verdict === 'keep'),
];

const RunDialog = ({ name, job, onClose }) =>
  h(
    Dialog,
    {
      title: `Maintain ${name} now?`,
      confirm: 'Run',
      onConfirm: () => job.start('maintain'),
      onClose,
    },
    p("This runs the whole sequence by the table's policy, while queries and writers carry on:"),
    ul.reasons(
      li('It expires old snapshots and deletes orphan files. That cannot be undone.'),
      li('It merges small files, applies deletes and writes the recommended layout.'),
      li('It tidies manifests and statistics.'),
    ),
    p.muted('A dry run lists what each step would do, and changes nothing.'),
  );

export function Recommendation({ name, address, detail, job }) {
  // Advice takes a sample of the table, which is too dear to repeat for every commit.
  const layout = useResource(`${address}/layout`, { version: detail.design?.sortedBy.join() });
  const [confirming, setConfirming] = useState(false);
  const start = useAction(job.start);
  const action = (label, props) =>
    roleButton('admin', { ...props, disabled: job.active || start.busy || props.disabled }, label);
  const unread = layout.data?.reads === 0;
  const changes = ['change', 'repair'].includes(layout.data?.verdict);
  return card(
    {
      title: 'Recommended layout',
      actions: [
        action('Simulate', {
          disabled: unread,
          title: unread
            ? 'There are no recorded reads to replay.'
            : 'Rewrite a temporary branch in each layout, and time the recorded reads on it.',
          onClick: () => start.run('simulate_layouts'),
        }),
        action('Dry run', { onClick: () => start.run('maintain', { dryRun: true }) }),
        action(changes ? 'Run recommendation' : 'Run maintenance', {
          class: 'primary',
          onClick: () => setConfirming(true),
        }),
      ],
    },
    failure(start.error),
    loaded(layout, advice, 'Replaying the recorded reads on a sample…'),
    confirming && h(RunDialog, { name, job, onClose: () => setConfirming(false) }),
  );
}
