import { tags, useEffect, useRef, useState } from '../dom.js';
import { dateTime } from '../format.js';
import { useRedrawOn } from '../hooks.js';
import uPlot from '../lib/uplot/dist/uPlot.esm.js';

const { div, span, strong } = tags;

const HEIGHT = 200;
const COLOURS = 6;
const DAYS = [1, 2, 4, 7, 14].map((days) => days * 86400);

const colourName = (index) => `--series-${index % COLOURS}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Running totals, the highest first, so that each bar is drawn over the one that it is part of. */
function stack(series) {
  const tops = [];
  series.forEach(({ values }) =>
    tops.unshift(values.map((value, i) => value + (tops[0]?.[i] ?? 0))),
  );
  return tops;
}

function options({ series, step, axisFormat, whole }, width, onHover) {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(name);
  const axis = {
    stroke: colour('--muted'),
    font: `11px ${style.fontFamily}`,
    ticks: { show: false },
  };
  const tick =
    step < 3600 ? { hour: 'numeric', minute: '2-digit' } : { month: 'short', day: 'numeric' };
  const bars = series.map((_, index) => ({
    fill: colour(colourName(index)),
    width: 0,
    paths: uPlot.paths.bars({ size: [0.72, 40] }),
    points: { show: false },
  }));
  return {
    width,
    height: HEIGHT,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: {
      x: { range: (_, first, last) => [first - step / 2, last + step / 2] },
      y: { range: (_, least, most) => [0, most * 1.1 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 26,
        space: 64,
        ...(step >= 3600 && { incrs: DAYS }),
        grid: { show: false },
        values: (_, all) => all.map((at) => new Date(at * 1000).toLocaleString(undefined, tick)),
      },
      {
        ...axis,
        size: 48,
        grid: { stroke: colour('--line'), width: 1 },
        values: (_, all) => all.map((at) => (whole && at % 1 ? '' : axisFormat(at))),
      },
    ],
    series: [{}, ...bars.reverse()],
    hooks: { setCursor: [(plot) => onHover(plot.cursor.idx)] },
  };
}

/** Stacked bars, a `step` of seconds apart. The legend has the totals, or the step pointed at. */
export function TimeChart(props) {
  const { label, times, series, format } = props;
  const box = useRef();
  const [hovered, setHovered] = useState(null);
  const theme = useRedrawOn('themechange');
  // By value, or pointing at the chart while its page renews would rebuild it for nothing.
  const drawn = JSON.stringify([times, series]);
  useEffect(() => {
    const element = box.current;
    const data = [times.map((time) => Date.parse(time) / 1000), ...stack(series)];
    const plot = new uPlot(options(props, element.clientWidth, setHovered), data, element);
    const observer = new ResizeObserver(() => {
      plot.setSize({ width: element.clientWidth, height: HEIGHT });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [drawn, theme]);
  const at = times[hovered];
  return div.timeChart(
    at && span.chip(dateTime(at)),
    div.chart({ ref: box, role: 'img', 'aria-label': label, style: { height: `${HEIGHT}px` } }),
    div.legend(
      series.map(({ name, values }, index) =>
        span(
          span.swatch({ style: { background: `var(${colourName(index)})` } }),
          name,
          strong(format(at ? values[hovered] : sum(values))),
        ),
      ),
    ),
  );
}
