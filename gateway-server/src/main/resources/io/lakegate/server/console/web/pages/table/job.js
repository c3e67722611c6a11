import { path, post, withQuery } from '../../api.js';
import { STEP_COLUMNS } from '../../components/events.js';
import { column, figure, grid } from '../../components/grid.js';
import { badge, card, roleButton } from '../../components/parts.js';
import { failure, notice } from '../../components/states.js';
import { tags, useEffect, useRef, useState } from '../../dom.js';
import { bytes, capital, count, decimal, duration, plural, words } from '../../format.js';
import { refreshAll, useAction, useResource } from '../../hooks.js';

const { button, div, p, progress, span } = tags;

const POLL_MS = 500;
const TITLES = { maintain: 'Maintenance', simulate_layouts: 'Simulation' };

const isActive = (job) => job?.status === 'queued' || job?.status === 'running';

/** Follows one job of a table: that which was started here, or one that is found under way. */
export function useJob(table) {
  const [view, setView] = useState(null);
  const active = isActive(view);
  const newest = useResource(withQuery('jobs', { table, limit: 1 }), { every: 15_000 });
  const polled = useResource(active ? path`jobs/${view.id}` : null, { every: POLL_MS });
  useEffect(() => {
    const [found] = newest.data?.items ?? [];
    if (!active && isActive(found) && found.id !== view?.id) {
      setView(found);
    }
  }, [newest.data]);
  useEffect(() => {
    if (active && polled.data?.id === view.id) {
      setView(polled.data);
      if (!isActive(polled.data)) {
        refreshAll();
      }
    }
  }, [polled.data]);
  const start = async (operation, request) => {
    const started = await post('jobs', { table, operation, ...request });
    setView(started);
    if (!isActive(started)) {
      refreshAll();
    }
  };
  return { view, active, start, error: active && polled.error, dismiss: () => setView(null) };
}

const SIMULATION_COLUMNS = [
  column(
    'Layout',
    (row) => span(capital(row.layout), ' ', row.is_current && badge('current')),
    'wide',
  ),
  figure('Files', (row) => count(row.files)),
  figure('Stored', (row) => bytes(row.stored_bytes)),
  figure('Files per read', (row) => decimal(row.files_per_read)),
  figure('Bytes per read', (row) => bytes(row.bytes_per_read)),
  figure('Time per read', (row) => duration(row.ms_per_read)),
  figure('Rewrite', (row) => duration(row.rewrite_ms)),
];

function outcome({ operation, result, events, status }) {
  if (operation === 'simulate_layouts' && result?.length) {
    const reads = plural(result[0].reads, 'recorded read');
    return [
      grid(SIMULATION_COLUMNS, result),
      p.muted(`Measured with ${reads} on a temporary branch. The table's data is unchanged.`),
    ];
  }
  return events.length
    ? grid(STEP_COLUMNS, events)
    : status === 'succeeded' && p.muted('There was nothing to do.');
}

export function JobPanel({ job: { view, active, error, dismiss } }) {
  const element = useRef();
  const cancel = useAction(() => post(path`jobs/${view.id}/cancel`));
  useEffect(() => {
    element.current?.scrollIntoView({ block: 'nearest' });
  }, [view?.id]);
  if (!view) {
    return null;
  }
  const title =
    (TITLES[view.operation] ?? words(view.operation)) + (view.dryRun ? ', dry run' : '');
  const control = active
    ? roleButton('admin', { class: 'small', onClick: cancel.run }, 'Stop')
    : button.small({ type: 'button', onClick: dismiss }, 'Dismiss');
  return div.job(
    { ref: element },
    card(
      { title, actions: [span({ role: 'status' }, badge(view.status)), control] },
      active &&
        div.progress(
          progress({ value: view.progress, 'aria-label': title }),
          span.muted(capital(view.step)),
          span.pushed(`${Math.floor(view.progress * 100)}%`),
        ),
      failure(error || (active && cancel.error)),
      view.error && notice('bad', span(view.error)),
      outcome(view),
    ),
  );
}
