import { tags, useEffect, useState } from '../dom.js';
import { useWindowEvent } from '../hooks.js';

const { div } = tags;

const SHOWN_MS = 5000;

/** Confirms an action that went well. A failure belongs beside its cause, where it stays. */
export const toast = (text) => dispatchEvent(new CustomEvent('toast', { detail: { text } }));

export function Toast() {
  const [message, setMessage] = useState(null);
  useWindowEvent('toast', (event) => setMessage(event.detail));
  useEffect(() => {
    const timer = setTimeout(() => setMessage(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return div({ role: 'status' }, message && div.toast(message.text));
}
