// Small pieces of a page, which have no state.
import { hasRole } from '../api.js';
import { tags } from '../dom.js';
import { dateTime, fromNow, words } from '../format.js';

const { a, button, code, dd, div, dl, dt, h1, h2, header, p, pre, section, span, time } = tags;

const TONES = {
  good: ['healthy', 'ok', 'succeeded', 'up', 'allowed', 'granted', 'chosen', 'added'],
  warn: ['warning', 'high', 'failing', 'draining', 'drained', 'held', 'cut', 'pending', 'unknown'],
  bad: ['critical', 'failed', 'denied', 'down', 'refused', 'lost', 'removed'],
  info: ['running', 'queued', 'recommended', 'dry_run', 'current', 'changed', 'reordered'],
};

export const toneOf = (status) => Object.keys(TONES).find((tone) => TONES[tone].includes(status));

/** A grade or a status of the API, in words as well as in colour. */
export const badge = (status) =>
  span.badge({ class: toneOf(status) }, status === 'ok' ? 'OK' : words(status));

export const chip = (text) => span.chip(text);

export const estimateMark = () => span.estimate('Estimate');

export const ago = (instant) =>
  time({ dateTime: instant, title: dateTime(instant) }, fromNow(instant));

export const pageHeader = ({ title, lead, parent, mark }, ...actions) =>
  header.pageHeader(
    div(
      parent && a.parent({ href: parent.href }, `← ${parent.title}`),
      div.titleRow(h1(title), mark),
      lead && p.muted(lead),
    ),
    div.actions(...actions),
  );

/** `flush` lets a table reach the card's edges. */
export const card = ({ title, lead, actions, flush }, ...children) =>
  section.card(
    { 'aria-label': title },
    title && header(div(h2(title), lead && p.muted(lead)), actions && div.actions(actions)),
    div({ class: flush ? 'card-flush' : 'card-body' }, ...children),
  );

export const stat = (label, value, note) =>
  div.stat(div.statLabel(label), div.statValue(value), note && div.statNote(note));

/** Pairs of a name and a value. Those without a value are left out. */
export const facts = (pairs) =>
  dl.facts(
    pairs
      .filter(([, value]) => value != null && value !== '')
      .map(([name, value]) => div(dt(name), dd(value))),
  );

export const meter = (share, tone) =>
  span.meter({ class: tone }, span({ style: { width: `${Math.min(1, share) * 100}%` } }));

/** An insight's remedy is a statement to run, or a sentence. */
export const remedy = (text) => (text.startsWith('CALL ') ? code : span).muted(text);

export const codeBlock = (text) => pre.code({ tabIndex: 0 }, text);

/** A button that, for a user without the role, is switched off and says why. */
export const roleButton = (role, props, label) =>
  button(
    {
      type: 'button',
      ...props,
      ...(!hasRole(role) && { disabled: true, title: `This needs the role ${role}.` }),
    },
    label,
  );
