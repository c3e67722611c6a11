import { Dialog } from '../../components/dialog.js';
import { pager } from '../../components/grid.js';
import { ago, badge, card, roleButton } from '../../components/parts.js';
import { loaded } from '../../components/states.js';
import { h, tags, useState } from '../../dom.js';
import { usePaged, useResource } from '../../hooks.js';
import { diff } from './diff.js';
import { versionOf, writeOver } from './editor.js';

const { button, div, li, ol, p, strong } = tags;

const changeList = ({ changes }) =>
  changes.length
    ? changes.map(({ kind, name, before, after }) => [
        div.chips(badge(kind), strong(name ?? 'The order of the rules')),
        diff(before, after),
      ])
    : p.muted('There is no difference.');

function ChangesDialog({ address, version, onClose }) {
  const changes = useResource(`${address}/diff`);
  return h(
    Dialog,
    { title: `What version ${version} changed`, onClose },
    loaded(changes, changeList),
  );
}

function RollbackDialog({ address, version, etag, onClose }) {
  const changes = useResource(`${address}/diff?from=${versionOf(etag)}`);
  const onConfirm = () => writeOver(etag, 'POST', `${address}/rollback`);
  return h(
    Dialog,
    { title: `Roll back to version ${version}?`, confirm: 'Roll back', onConfirm, onClose },
    p('This makes a new version, which differs from the one in force as follows.'),
    loaded(changes, changeList),
  );
}

export function Versions({ section, etag }) {
  const versions = usePaged(`${section.address}/versions`, {}, { limit: 6 });
  const [dialog, setDialog] = useState(null);
  const entry = ({ version, createdAt, author, comment }) => {
    const address = `${section.address}/versions/${version}`;
    const open = (Form) => () => setDialog({ Form, address, version });
    const current = version === versionOf(etag);
    return li(
      { key: version },
      div.chips(
        strong(`Version ${version}`),
        current && badge('current'),
        div.actions.pushed(
          button.small({ type: 'button', onClick: open(ChangesDialog) }, 'Changes'),
          !current &&
            roleButton('admin', { class: 'small', onClick: open(RollbackDialog) }, 'Roll back'),
        ),
      ),
      comment && div(comment),
      div.muted(author ?? 'The configuration file', ', ', ago(createdAt)),
    );
  };
  return card(
    { title: 'Versions', flush: true },
    loaded(versions, ({ items }) => [ol.versions(items.map(entry)), pager(versions)]),
    dialog && h(dialog.Form, { ...dialog, etag, onClose: () => setDialog(null) }),
  );
}
