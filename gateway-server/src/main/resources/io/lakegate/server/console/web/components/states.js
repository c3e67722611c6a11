// What stands in for content that is missing, late or has failed.
import { tags } from '../dom.js';
import { refreshAll } from '../hooks.js';

const { button, div, p, span, strong } = tags;

export const empty = (title, ...advice) => div.empty(strong(title), p(...advice));

export const notice = (tone, ...children) =>
  div.notice({ class: tone, role: tone === 'bad' ? 'alert' : 'status' }, ...children);

export const failure = (error) => error && notice('bad', span(error.message));

export const waiting = (text = 'Loading…') => div.waiting({ role: 'status' }, span.spinner(), text);

/** Shows a resource's data, under the reason if it could not be read again. */
export function loaded({ data, error }, show, waitingText) {
  const retry = button.small({ type: 'button', onClick: refreshAll }, 'Try again');
  return [
    error && notice('bad', span(error.message), retry),
    data === undefined ? !error && waiting(waitingText) : show(data),
  ];
}
