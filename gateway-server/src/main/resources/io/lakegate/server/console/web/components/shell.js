import { currentSession, logOut } from '../api.js';
import { Component, h, tags, useLayoutEffect, useRef, useState } from '../dom.js';
import { words } from '../format.js';
import { useAction, useResource } from '../hooks.js';
import { icon } from './icon.js';
import { ShortcutHelp, useShortcuts } from './shortcuts.js';
import { empty, failure, waiting } from './states.js';
import { Toast } from './toast.js';

const { a, aside, button, div, img, main, nav, span, strong } = tags;

const MAX_COUNTED = 99;

export const brand = () =>
  div.brand(img({ src: 'console/icon.svg', alt: '', width: 26, height: 26 }), 'Lakegate');

/** Keeps the navigation usable when a page cannot be drawn. */
class Boundary extends Component {
  componentDidCatch(error) {
    console.error(error);
    this.setState({ error });
  }

  render({ children }, { error }) {
    return error ? empty('This page could not be shown', String(error)) : children;
  }
}

function Navigation({ sections, section }) {
  const pending = useResource(`approvals?status=pending&limit=${MAX_COUNTED}`, { every: 10_000 });
  const { items = [], next } = pending.data ?? {};
  const total = items.length > 0 && span.count(`${items.length}${next ? '+' : ''}`);
  return nav(
    { 'aria-label': 'Sections' },
    sections.map((each) =>
      a(
        { href: `#/${each.name}`, 'aria-current': each === section ? 'page' : undefined },
        icon(each.name),
        each.title,
        each.name === 'approvals' && total,
      ),
    ),
  );
}

const tool = (name, label, onClick) =>
  button.tool({ type: 'button', title: label, 'aria-label': label, onClick }, icon(name));

export function Shell({ sections, section, place, children }) {
  const [help, setHelp] = useState(false);
  const content = useRef();
  const leave = useAction(logOut);
  const { user, role } = currentSession();
  useShortcuts(sections, () => setHelp(true));
  // As after a page load, the keyboard and screen readers start at the new content.
  useLayoutEffect(() => {
    content.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);
  if (leave.busy) {
    // Without the pages, nothing goes on polling with a login that is ending.
    return waiting('Logging out…');
  }
  return div.shell(
    aside(
      brand(),
      h(Navigation, { sections, section }),
      div.account(
        div.who(strong({ title: user }, user), span.muted(words(role))),
        tool('keyboard', 'Keyboard shortcuts', () => setHelp(true)),
        tool('theme', 'Switch between light and dark', () =>
          dispatchEvent(new Event('themetoggle')),
        ),
        tool('logout', 'Log out', leave.run),
      ),
    ),
    main(
      { ref: content, tabIndex: -1 },
      failure(leave.error),
      h(Boundary, { key: place }, children),
    ),
    h(Toast),
    help && h(ShortcutHelp, { sections, onClose: () => setHelp(false) }),
  );
}
