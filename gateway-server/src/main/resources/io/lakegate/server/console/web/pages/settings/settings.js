// The two sections of the configuration that can be edited while the gateway runs.
import { card, codeBlock, pageHeader } from '../../components/parts.js';
import { loaded } from '../../components/states.js';
import { h, tags, useEffect, useState } from '../../dom.js';
import { useResource } from '../../hooks.js';
import { Editor } from './editor.js';
import { policiesReport, rulesReport } from './reports.js';
import { Versions } from './versions.js';
import { loadYaml } from './yaml.js';

const { div, p } = tags;

const RULES = {
  address: 'routing-rules',
  title: 'Routing rules',
  lead: 'A matching deny always wins. Otherwise the first rule that matches picks the engines.',
  nothing: [],
  whatIf: {
    action: 'Replay recent queries',
    lead: 'Checks the rules above, and shows which of the last 1,000 queries they would move.',
    report: rulesReport,
  },
  example: `- name: big-joins
  when:
    shape: join
    scan-above: 50 GB
  engines: [cluster]
  fallback: false
- name: closed
  when: {table: "prod.hr.*"}
  unless: {group: hr}
  deny: HR tables are closed`,
  hint: 'Conditions: user, group, endpoint, protocol, application, statement, shape, table, scan-above and scan-below.',
};

const POLICIES = {
  address: 'policies',
  title: 'Maintenance policies',
  lead: 'A scope is "*", a catalog, a namespace or a table. For each key, the most specific wins.',
  nothing: {},
  whatIf: {
    action: 'Show the effect',
    lead: 'Checks the policies above, and shows which settings of which tables they would change.',
    report: policiesReport,
  },
  example: `"*":
  keep-snapshots-for: 7d
  window: "22:00-06:00"
lake.shop.orders:
  mode: adaptive
  target-file-size: 64 MB`,
  hint: "A table's Policy view lists every key. The scheduled and adaptive modes delete expired snapshots and orphan files.",
};

function Settings({ section }) {
  const saved = useResource(section.address);
  const [yaml, setYaml] = useState({});
  useEffect(() => {
    loadYaml().then(
      (data) => setYaml({ data }),
      () => setYaml({ error: new Error('The editor could not be loaded. Reload the page.') }),
    );
  }, []);
  const page = () =>
    div.settings(
      div.column(h(Editor, { section, saved })),
      div.column(
        h(Versions, { section, etag: saved.etag }),
        card({ title: 'Example' }, codeBlock(section.example), p.muted(section.hint)),
      ),
    );
  return [pageHeader(section), loaded(yaml, () => loaded(saved, page))];
}

export const Rules = () => h(Settings, { section: RULES });

export const Policies = () => h(Settings, { section: POLICIES });
