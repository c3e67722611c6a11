import { tags } from '../dom.js';
import { bytes, capital, count, duration, plural, words } from '../format.js';
import { tableLink } from '../router.js';
import { column, figure } from './grid.js';
import { ago, badge } from './parts.js';

const { a, div, strong } = tags;

function files({ before, after }) {
  if (before.files && after?.files) {
    return `${count(before.files)} → ${plural(after.files, 'file')}`;
  }
  return before.files ? `${plural(before.files, 'file')}, ${bytes(before.bytes)}` : '–';
}

const step = ({ operation, sortKey, reason }) =>
  div(
    strong(words(operation), sortKey.length > 0 && ` by ${sortKey.join(', ')}`),
    div.muted(capital(reason ?? '')),
  );

export const STEP_COLUMNS = [
  column('Step', step, 'wide'),
  column('Outcome', (event) => badge(event.status)),
  figure('Files', files),
  figure('Took', (event) => duration(event.durationMs)),
];

export const EVENT_COLUMNS = [
  column('When', (event) => div(ago(event.startedAt), div.muted(words(event.trigger)))),
  ...STEP_COLUMNS,
];

export const LAKE_EVENT_COLUMNS = EVENT_COLUMNS.toSpliced(
  1,
  0,
  column('Table', (event) => a({ href: tableLink(event.table) }, event.table), 'name'),
);
