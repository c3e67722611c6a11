// The place is kept in the address's fragment, so every view can be linked to and reloaded.
import { path, withQuery } from './api.js';

function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function split() {
  const [, address, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { address, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** `#/tables/a.b?tab=x` has the parts `tables` and `a.b`, and the params `{tab: 'x'}`. */
export function currentRoute() {
  const { address, params } = split();
  return { parts: address.split('/').filter(Boolean).map(decode), params };
}

/** Changes the view's parameters, without a new entry in the browser's history. */
export function setParams(changes) {
  const { address, params } = split();
  history.replaceState(null, '', withQuery(`#${address}`, { ...params, ...changes }));
  dispatchEvent(new Event('hashchange'));
}

export const tableLink = (name) => path`#/tables/${name}`;
export const queryLink = (id) => path`#/queries/${id}`;
