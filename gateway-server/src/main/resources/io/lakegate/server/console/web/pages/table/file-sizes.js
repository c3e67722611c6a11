import { card, meter } from '../../components/parts.js';
import { loaded } from '../../components/states.js';
import { tags } from '../../dom.js';
import { bytes, count } from '../../format.js';
import { useResource } from '../../hooks.js';

const { div, span } = tags;

function label({ fromBytes, toBytes }) {
  if (toBytes === null) {
    return `${bytes(fromBytes)} or more`;
  }
  return fromBytes === 0 ? `Under ${bytes(toBytes)}` : `${bytes(fromBytes)} – ${bytes(toBytes)}`;
}

function histogram(buckets) {
  const most = Math.max(1, ...buckets.map((bucket) => bucket.files));
  return div.histogram(
    buckets.map((bucket) =>
      div(
        { class: bucket.files === 0 && 'muted', title: `${bytes(bucket.bytes)} in all` },
        span(label(bucket)),
        meter(bucket.files / most),
        span(count(bucket.files)),
      ),
    ),
  );
}

export function FileSizes({ address, version }) {
  const buckets = useResource(`${address}/file-sizes`, { version });
  return card({ title: 'Files by size' }, loaded(buckets, histogram));
}
