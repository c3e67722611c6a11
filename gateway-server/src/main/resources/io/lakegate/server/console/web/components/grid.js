import { tags } from '../dom.js';
import { count } from '../format.js';
import { loaded } from './states.js';

const { button, div, nav, span, table, tbody, td, th, thead, tr } = tags;

export const column = (title, cell, className) => ({ title, cell, className });

export const figure = (title, cell) => column(title, cell, 'figure');

export const grid = (columns, rows) =>
  div.scrolls(
    table.grid(
      thead(tr(columns.map((each) => th({ scope: 'col', class: each.className }, each.title)))),
      tbody(
        rows.map((row) =>
          tr(
            // So that focus stays with its row when a list that is being watched grows.
            { key: row.id },
            columns.map((each) => td({ class: each.className }, each.cell(row))),
          ),
        ),
      ),
    ),
  );

/** A page from `usePaged`, or `whenEmpty`. */
export const pagedGrid = (paged, columns, whenEmpty) =>
  loaded(paged, ({ items }) =>
    div(
      { 'aria-busy': paged.stale },
      items.length ? grid(columns, items) : !paged.forward && whenEmpty,
      pager(paged),
    ),
  );

export function pager({ data, offset, back, forward }) {
  if (!back && !data.next) {
    return null;
  }
  const last = offset + data.items.length;
  return nav.pager(
    { 'aria-label': 'Pages' },
    span.muted(data.total != null && `${count(offset + 1)}–${count(last)} of ${count(data.total)}`),
    button.small({ type: 'button', disabled: !back, onClick: back }, 'Previous'),
    button.small({ type: 'button', disabled: !forward, onClick: forward }, 'Next'),
  );
}
