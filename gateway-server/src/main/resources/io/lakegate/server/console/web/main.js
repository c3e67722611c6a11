import { currentSession, resumeSession } from './api.js';
import { Shell } from './components/shell.js';
import { empty } from './components/states.js';
import { h, render, tags } from './dom.js';
import { useRedrawOn } from './hooks.js';
import { Approvals } from './pages/approvals.js';
import { Engines } from './pages/engines.js';
import { Login } from './pages/login.js';
import { Overview } from './pages/overview.js';
import { Queries } from './pages/queries.js';
import { Query } from './pages/query.js';
import { Policies, Rules } from './pages/settings/settings.js';
import { Table } from './pages/table/table.js';
import { Tables } from './pages/tables.js';
import { currentRoute } from './router.js';

/** `key` follows g on the keyboard. `Item` shows one of the list, as in `#/tables/NAME`. */
const SECTIONS = [
  { name: 'overview', title: 'Overview', key: 'o', Page: Overview },
  { name: 'tables', title: 'Tables', key: 't', Page: Tables, Item: Table },
  { name: 'queries', title: 'Queries', key: 'q', Page: Queries, Item: Query },
  { name: 'engines', title: 'Engines', key: 'e', Page: Engines },
  { name: 'rules', title: 'Routing rules', key: 'r', Page: Rules },
  { name: 'policies', title: 'Policies', key: 'p', Page: Policies },
  { name: 'approvals', title: 'Approvals', key: 'a', Page: Approvals },
];

const NotFound = () => empty('There is no such page', tags.a({ href: '#/' }, 'Go to the overview'));

function App() {
  useRedrawOn('sessionchange');
  useRedrawOn('hashchange');
  if (!currentSession()) {
    document.title = 'Log in · Lakegate';
    return h(Login);
  }
  const { parts, params } = currentRoute();
  const [name = 'overview', id] = parts;
  const section = SECTIONS.find((each) => each.name === name);
  const Page = (id ? section?.Item : section?.Page) ?? NotFound;
  const place = parts.join('/');
  document.title = `${id ?? section?.title ?? 'Not found'} · Lakegate`;
  return h(Shell, { sections: SECTIONS, section, place }, h(Page, { key: place, id, params }));
}

await resumeSession();
render(h(App), document.getElementById('app'));
