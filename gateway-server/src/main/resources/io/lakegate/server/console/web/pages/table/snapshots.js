import { field } from '../../components/controls.js';
import { Dialog } from '../../components/dialog.js';
import { column, figure, pagedGrid } from '../../components/grid.js';
import { ago, badge, card, chip, roleButton } from '../../components/parts.js';
import { empty } from '../../components/states.js';
import { h, tags, useState } from '../../dom.js';
import { bytes, count, dateTime, words } from '../../format.js';
import { usePaged } from '../../hooks.js';

const { code, div, p } = tags;

const refs = ({ current, branches, tags: tagNames }) =>
  div.chips(
    current && badge('current'),
    branches.map((name) => chip(`branch ${name}`)),
    tagNames.map((name) => chip(`tag ${name}`)),
  );

const changes = ({ addedFiles, removedFiles }) =>
  [addedFiles && `+${count(addedFiles)}`, removedFiles && `−${count(removedFiles)}`]
    .filter(Boolean)
    .join(' ') || '–';

const COLUMNS = [
  column('Committed', (snapshot) => ago(snapshot.committedAt)),
  column('Snapshot', (snapshot) => code(snapshot.id)),
  column('Operation', (snapshot) => words(snapshot.operation ?? 'unknown')),
  column('Names', refs, 'wide'),
  figure('Change', changes),
  figure('Files', (snapshot) => count(snapshot.totalFiles)),
  figure('Rows', (snapshot) => count(snapshot.totalRows)),
  figure('Size', (snapshot) => bytes(snapshot.totalBytes)),
];

/** `kind` is `tag` or `branch`. */
function NameDialog({ kind, snapshot, job, onClose }) {
  const onConfirm = ({ name, days }) =>
    job.start(`create_${kind}`, {
      arguments: {
        [kind]: name,
        snapshot_id: snapshot.id,
        ...(days && { retain_days: Number(days) }),
      },
    });
  return h(
    Dialog,
    { title: `Create a ${kind}`, confirm: `Create ${kind}`, onConfirm, onClose },
    p(`It names the snapshot of ${dateTime(snapshot.committedAt)}, and keeps it from expiring.`),
    field('Name', { name: 'name', required: true }),
    field('Days to keep it', { name: 'days', type: 'number', min: 1, placeholder: 'For ever' }),
  );
}

/** A rollback only reaches ancestors. Any other snapshot, as after a rollback, is set outright. */
function MoveDialog({ snapshot, job, onClose }) {
  const [operation, verb] = snapshot.ancestor
    ? ['rollback_to_snapshot', 'Roll back']
    : ['set_current_snapshot', 'Switch'];
  const onConfirm = () => job.start(operation, { arguments: { snapshot_id: snapshot.id } });
  return h(
    Dialog,
    { title: `${verb} to this snapshot?`, confirm: verb, danger: true, onConfirm, onClose },
    p(`Every reader will see the table as it was on ${dateTime(snapshot.committedAt)}.`),
    p.muted(
      'You can switch back to the present snapshot until it expires. Tag it first to keep it.',
    ),
  );
}

export function Snapshots({ address, job, version }) {
  const snapshots = usePaged(`${address}/snapshots`, {}, { limit: 25, version });
  const [dialog, setDialog] = useState(null);
  const offer = (label, Form, props, disabled) =>
    roleButton(
      'admin',
      {
        class: 'small',
        disabled: disabled || job.active,
        onClick: () => setDialog({ Form, props }),
      },
      label,
    );
  const actions = (snapshot) =>
    div.actions(
      offer('Tag', NameDialog, { snapshot, kind: 'tag' }),
      offer('Branch', NameDialog, { snapshot, kind: 'branch' }),
      offer(
        snapshot.ancestor || snapshot.current ? 'Roll back' : 'Switch to',
        MoveDialog,
        { snapshot },
        snapshot.current,
      ),
    );
  return card(
    { flush: true },
    pagedGrid(
      snapshots,
      [...COLUMNS, figure('Actions', actions)],
      empty('No snapshots', 'Each write to the table makes one.'),
    ),
    dialog && h(dialog.Form, { ...dialog.props, job, onClose: () => setDialog(null) }),
  );
}
