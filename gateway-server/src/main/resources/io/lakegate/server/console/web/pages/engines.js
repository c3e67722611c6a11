import { path, post } from '../api.js';
import { Dialog } from '../components/dialog.js';
import { column, figure, pagedGrid } from '../components/grid.js';
import { badge, card, chip, meter, pageHeader, roleButton } from '../components/parts.js';
import { failure } from '../components/states.js';
import { toast } from '../components/toast.js';
import { h, tags, useState } from '../dom.js';
import { count, duration, money, words } from '../format.js';
import { refreshAll, useAction, usePaged } from '../hooks.js';

const { div, p, strong } = tags;

const DIALECTS = { duckdb: 'DuckDB' };

const price = ({ pricePerHour, pricePerTb }) =>
  [pricePerHour && `${money(pricePerHour)} an hour`, pricePerTb && `${money(pricePerTb)} a TB`]
    .filter(Boolean)
    .join(', ') || 'Free';

const load = ({ running, maxConcurrent }) =>
  div.gauge(meter(running / maxConcurrent), `${count(running)} of ${count(maxConcurrent)}`);

const ENGINE_COLUMNS = [
  column('Engine', (engine) => strong(engine.name)),
  column('Dialect', (engine) => DIALECTS[engine.dialect] ?? words(engine.dialect)),
  column('State', (engine) => div(badge(engine.state), div.muted(engine.problem)), 'name'),
  column('Running', load),
  figure('Queued', (engine) => count(engine.queued)),
  figure('Price', price),
];

const limits = (endpoint) =>
  [
    endpoint.readOnly && 'read-only',
    endpoint.guarded && 'guarded',
    endpoint.nativeSql && 'native SQL',
    endpoint.statementTimeoutMs > 0 && `timeout ${duration(endpoint.statementTimeoutMs)}`,
  ].filter(Boolean);

const goal = ({ optimize, latencyTargetMs }) =>
  words(optimize) + (optimize === 'cost' ? `, within ${duration(latencyTargetMs)}` : '');

const ENDPOINT_COLUMNS = [
  column('Endpoint', (endpoint) => strong(endpoint.name)),
  column('Catalog', (endpoint) => endpoint.catalog),
  column('Engines', (endpoint) => div.chips(endpoint.engines.map(chip))),
  column('Optimizes', goal),
  column('Limits', (endpoint) => limits(endpoint).join(', ') || '–'),
  figure('Priority', (endpoint) => endpoint.priority),
];

async function change(engine, verb, outcome) {
  await post(path`engines/${engine.name}/${verb}`);
  toast(`${engine.name} ${outcome}.`);
  refreshAll();
}

function DrainDialog({ engine, onClose }) {
  return h(
    Dialog,
    {
      title: `Drain ${engine.name}?`,
      confirm: 'Drain',
      onConfirm: () => change(engine, 'drain', 'takes no new statements'),
      onClose,
    },
    p(
      'Its running statements finish. Queued and new ones go to other engines, and fail if their endpoint has none.',
    ),
    p.muted('This applies to this replica, until you resume the engine or restart.'),
  );
}

export function Engines() {
  const engines = usePaged('engines', {}, { every: 3000 });
  const endpoints = usePaged('endpoints');
  const [draining, setDraining] = useState(null);
  const resume = useAction((engine) => change(engine, 'resume', 'takes statements again'));
  const control = (engine) =>
    engine.state.startsWith('drain')
      ? roleButton('admin', { class: 'small', onClick: () => resume.run(engine) }, 'Resume')
      : roleButton('admin', { class: 'small', onClick: () => setDraining(engine) }, 'Drain');
  return [
    pageHeader({ title: 'Engines', lead: 'What runs the queries, as this replica sees it.' }),
    failure(resume.error),
    card({ flush: true }, pagedGrid(engines, [...ENGINE_COLUMNS, figure('Action', control)])),
    card(
      {
        title: 'Endpoints',
        lead: 'What clients connect to. Each has its own pool of engines.',
        flush: true,
      },
      pagedGrid(endpoints, ENDPOINT_COLUMNS),
    ),
    draining && h(DrainDialog, { engine: draining, onClose: () => setDraining(null) }),
  ];
}
