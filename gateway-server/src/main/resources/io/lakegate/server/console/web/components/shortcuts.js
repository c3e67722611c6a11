import { h, tags, useRef } from '../dom.js';
import { useWindowEvent } from '../hooks.js';
import { Dialog } from './dialog.js';

const { div, kbd, span } = tags;

const SEQUENCE_MS = 1500;

export function useShortcuts(sections, showHelp) {
  const pressedG = useRef(-Infinity);
  useWindowEvent('keydown', (event) => {
    const typing = event.target.closest?.('input, textarea, select, dialog');
    if (typing || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const afterG = event.timeStamp - pressedG.current < SEQUENCE_MS;
    const section = afterG && sections.find((each) => each.key === event.key);
    const search = event.key === '/' && document.querySelector('input[type=search]');
    pressedG.current = event.key === 'g' ? event.timeStamp : -Infinity;
    if (section) {
      location.hash = `#/${section.name}`;
    } else if (search) {
      event.preventDefault();
      search.select();
    } else if (event.key === '?') {
      showHelp();
    }
  });
}

export function ShortcutHelp({ sections, onClose }) {
  const row = (text, ...keys) => div.shortcut(span(text), span(keys.map((key) => kbd(key))));
  return h(
    Dialog,
    { title: 'Keyboard shortcuts', onClose },
    div(
      sections.map((each) => row(each.title, 'g', each.key)),
      row('Search this list', '/'),
      row('Review and save a draft', 'Ctrl', 'Enter'),
      row('Close a dialog', 'Esc'),
      row('This help', '?'),
    ),
  );
}
