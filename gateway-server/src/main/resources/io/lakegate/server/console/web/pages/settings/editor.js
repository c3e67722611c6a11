import { hasRole, request, withQuery } from '../../api.js';
import { field } from '../../components/controls.js';
import { Dialog } from '../../components/dialog.js';
import { card, chip, roleButton } from '../../components/parts.js';
import { failure, notice } from '../../components/states.js';
import { toast } from '../../components/toast.js';
import { h, tags, useState } from '../../dom.js';
import { refreshAll, useAction } from '../../hooks.js';
import { diff } from './diff.js';
import { WhatIf } from './what-if.js';
import { fromYaml, toYaml } from './yaml.js';

const { button, div, p, span, textarea } = tags;

const LEAST_ROWS = 14;

/** By section: a text, and the version that it began as. It outlasts a visit to another page. */
const drafts = new Map();

addEventListener('logout', () => drafts.clear());
addEventListener('beforeunload', (event) => drafts.size > 0 && event.preventDefault());

/** A proxy that compresses may have made the tag a weak one. */
export const versionOf = (etag) => Number(etag.match(/\d+/)[0]);

/** Writes only over the version that the user has seen, and has a newer one read. */
export async function writeOver(etag, method, address, body) {
  try {
    const answer = await request(method, address, { body, headers: { 'If-Match': etag } });
    toast(`Version ${versionOf(answer.etag)} now applies.`);
    refreshAll();
    return answer;
  } catch (error) {
    if (error.status !== 412) {
      throw error;
    }
    refreshAll();
    throw new Error(
      'Someone has saved another version meanwhile. The changes above are now against theirs: check them, and confirm again.',
    );
  }
}

function SaveDialog({ section, saved, value, onSaved, onClose }) {
  const onConfirm = async ({ comment }) => {
    await writeOver(saved.etag, 'PUT', withQuery(section.address, { comment }), value);
    onSaved();
  };
  return h(
    Dialog,
    { title: 'Save these changes?', confirm: 'Save and apply', onConfirm, onClose },
    diff(saved.data, value),
    p.muted('The whole draft is checked first. It then applies at once, on every replica.'),
    field('Why (optional)', { name: 'comment', maxLength: 1000, autofocus: true }),
  );
}

function textArea(label, text, onText, onSubmit) {
  const lines = text.split('\n').length;
  const onKeyDown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      onSubmit();
    }
  };
  return div.editor(
    div.gutter({ 'aria-hidden': true }, Array.from({ length: lines }, (_, i) => i + 1).join('\n')),
    textarea({
      'aria-label': label,
      value: text,
      rows: Math.max(LEAST_ROWS, lines + 1),
      wrap: 'off',
      spellcheck: false,
      placeholder: 'There are none yet. Write YAML as in the example.',
      onInput: ({ target }) => onText(target.value),
      onKeyDown,
    }),
  );
}

export function Editor({ section, saved }) {
  const [draft, showDraft] = useState(drafts.get(section));
  const [reviewed, setReviewed] = useState(null);
  const savedText = toYaml(saved.data);
  const text = draft?.text ?? savedText;
  const version = versionOf(saved.etag);
  const setText = (next) => {
    if (next === savedText) {
      drafts.delete(section);
    } else {
      drafts.set(section, { text: next, version: draft?.version ?? version });
    }
    showDraft(drafts.get(section));
  };
  const discard = () => setText(savedText);
  const parse = () => fromYaml(text) ?? section.nothing;
  const review = useAction(() => draft && hasRole('admin') && setReviewed({ value: parse() }));
  return [
    card(
      {
        title: draft ? 'Draft' : 'In force',
        actions: [
          chip(draft ? 'Not saved' : `Version ${version}`),
          button({ type: 'button', disabled: !draft, onClick: discard }, 'Discard'),
          roleButton(
            'admin',
            { class: 'primary', disabled: !draft, onClick: review.run },
            'Review and save',
          ),
        ],
      },
      draft &&
        draft.version !== version &&
        notice(
          'warn',
          span(
            `This draft began as version ${draft.version}. Saving it replaces version ${version}.`,
          ),
        ),
      textArea(`${section.title} as YAML`, text, setText, review.run),
      draft && failure(review.error),
    ),
    h(WhatIf, { section, text, parse }),
    reviewed &&
      h(SaveDialog, {
        section,
        saved,
        ...reviewed,
        onSaved: discard,
        onClose: () => setReviewed(null),
      }),
  ];
}
