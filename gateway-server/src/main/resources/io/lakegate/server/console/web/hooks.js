import { request, withQuery } from './api.js';
import { useEffect, useLayoutEffect, useRef, useState } from './dom.js';

/** Calls the newest `listener` for each of the window's events of that type. */
export function useWindowEvent(type, listener) {
  const newest = useRef();
  newest.current = listener;
  useLayoutEffect(() => {
    const call = (event) => newest.current(event);
    addEventListener(type, call);
    return () => removeEventListener(type, call);
  }, [type]);
}

/** Draws the component again at each such event, and returns how many there have been. */
export function useRedrawOn(type) {
  const [count, setCount] = useState(0);
  useWindowEvent(type, () => setCount((before) => before + 1));
  return count;
}

/** Has everything on the page read again, after a change that was made from it. */
export const refreshAll = () => dispatchEvent(new Event('refresh'));

/**
 * Reads an address of the API, unless it is null, again after each pause of `every` ms, and
 * whenever `version` changes. The last answer stays while the next is on its way, and also if
 * reading the same address again fails.
 */
export function useResource(address, { every, version } = {}) {
  const [state, setState] = useState({});
  const refreshes = useRedrawOn('refresh');
  useEffect(() => {
    if (address === null) {
      return undefined;
    }
    const abort = new AbortController();
    let timer;
    const read = async () => {
      const outcome = await request('GET', address, abort).catch((error) => ({ error }));
      if (!abort.signal.aborted) {
        setState((old) => ({
          ...(old.address === address && { ...old, error: null }),
          ...outcome,
          address,
        }));
        pause();
      }
    };
    const pause = () => {
      timer = every && setTimeout(() => (document.hidden ? pause() : read()), every);
    };
    read();
    return () => {
      abort.abort();
      clearTimeout(timer);
    };
  }, [address, every, version, refreshes]);
  return { ...state, stale: state.address !== address };
}

/** One page of a list at a time, so that the list's length does not matter. */
export function usePaged(address, filters = {}, { limit = 50, ...renewal } = {}) {
  const list = withQuery(address, filters);
  const [place, setPlace] = useState({ list, cursors: [] });
  const cursors = place.list === list ? place.cursors : [];
  const page = withQuery(address, { ...filters, limit, cursor: cursors.at(-1) });
  const resource = useResource(page, renewal);
  const next = !resource.stale && resource.data?.next;
  return {
    ...resource,
    offset: cursors.length * limit,
    back: cursors.length ? () => setPlace({ list, cursors: cursors.slice(0, -1) }) : null,
    forward: next ? () => setPlace({ list, cursors: [...cursors, next] }) : null,
  };
}

/** Tracks an action that the user starts: whether it is under way, and how it failed. */
export function useAction(action) {
  const [state, setState] = useState({ busy: false, error: null });
  const run = async (...args) => {
    setState({ busy: true, error: null });
    try {
      await action(...args);
      setState({ busy: false, error: null });
    } catch (error) {
      setState({ busy: false, error });
    }
  };
  return { ...state, run };
}
