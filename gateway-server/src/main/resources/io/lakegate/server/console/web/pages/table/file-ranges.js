import { withQuery } from '../../api.js';
import { dropDown } from '../../components/controls.js';
import { ago, card } from '../../components/parts.js';
import { empty, loaded } from '../../components/states.js';
import { h, tags, useState } from '../../dom.js';
import { bytes, count, decimal, plural } from '../../format.js';
import { useResource } from '../../hooks.js';
import { setParams } from '../../router.js';

const { div, figcaption, figure, line, rect, span, strong, svg, title } = tags;

const WIDTH = 1000;
const HEIGHT = 200;
const THICKEST = 22;
const THINNEST = 3;
const UNORDERED = /^(struct|list|map|variant|geometry|geography|unknown)/;

/** Files that overlap this little are as good as sorted. */
const GOOD_OVERLAP = 2;

const covers = (range, at) => range.from <= at && at < range.to;

function bars(ranges, probe) {
  const pitch = Math.min(HEIGHT / ranges.length, THICKEST);
  const top = (HEIGHT - pitch * ranges.length) / 2;
  return ranges.map((range, index) =>
    rect(
      {
        x: range.from * WIDTH,
        y: top + index * pitch,
        width: Math.max(THINNEST, (range.to - range.from) * WIDTH),
        height: pitch * (pitch > 1.5 ? 0.72 : 1),
        class: probe !== null && !covers(range, probe) && 'skipped',
      },
      title(
        range.low !== null && `${range.low} to ${range.high}: `,
        `${plural(range.rows, 'row')}, ${bytes(range.bytes)}`,
      ),
    ),
  );
}

/** One bar for each file. Pointing at a place shows which files a lookup there must open. */
function Picture({ label, layout, column }) {
  const [probe, setProbe] = useState(null);
  const { ranges, files, withoutBounds, overlap } = layout;
  const onPointerMove = ({ currentTarget, clientX }) => {
    const box = currentTarget.getBoundingClientRect();
    setProbe((clientX - box.left) / box.width);
  };
  const drawn = files - withoutBounds;
  const opened =
    probe === null
      ? overlap
      : ranges.filter((range) => covers(range, probe)).length *
        (drawn / Math.max(1, ranges.length));
  return figure.ranges(
    { class: overlap <= GOOD_OVERLAP ? 'apart' : 'overlapping' },
    figcaption(
      span(
        strong(label),
        ' ',
        layout.committedAt && span.muted('· written ', ago(layout.committedAt)),
      ),
      span(
        probe === null ? 'A lookup opens ' : 'A lookup here opens ',
        strong(decimal(opened + withoutBounds)),
        ` of ${plural(files, 'file')}`,
      ),
    ),
    svg(
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': `${label}: the ranges of ${plural(drawn, 'file')} on ${column}`,
        onPointerMove,
        onPointerLeave: () => setProbe(null),
      },
      bars(ranges, probe),
      probe !== null && line({ x1: probe * WIDTH, x2: probe * WIDTH, y1: 0, y2: HEIGHT }),
    ),
    div.axis(span('lowest'), span(column), span('highest')),
    ranges.length < drawn && div.muted(`An even sample of ${count(ranges.length)} is drawn.`),
    withoutBounds > 0 &&
      div.muted(`Not drawn, for lack of bounds: ${plural(withoutBounds, 'file')}.`),
  );
}

function pictures({ column, before, current }) {
  if (current.files === 0) {
    return empty('The table has no data files', 'Their ranges appear after the first write.');
  }
  const now = h(Picture, { label: 'Now', layout: current, column });
  return before
    ? div.beforeAfter(h(Picture, { label: 'Before the rewrite', layout: before, column }), now)
    : div.beforeAfter(
        now,
        div.placeholder(
          empty(
            'No rewrite to compare with',
            'After one, this shows the files before and after, for as long as the earlier snapshot is kept.',
          ),
        ),
      );
}

export function FileRanges({ address, params, version }) {
  const ranges = useResource(withQuery(`${address}/file-ranges`, { column: params.column }), {
    version,
  });
  const columns = useResource(`${address}/columns?limit=1000`);
  const options = columns.data?.items
    .filter((each) => !UNORDERED.test(each.type))
    .map((each) => [each.name, each.name]);
  const shown = params.column ?? ranges.data?.column;
  return card(
    {
      title: 'File ranges',
      lead: 'Each bar is a file, from its lowest value to its highest. A query can skip the files that its filter misses.',
      actions: options && dropDown('Column', shown, options, (column) => setParams({ column })),
    },
    loaded(ranges, pictures),
  );
}
