import { tags } from '../dom.js';

const { path, svg } = tags;

/** Strokes on a grid of 20. */
const SHAPES = {
  overview: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
  tables: 'M3 4h14v12H3zM3 8h14M3 12h14M8 8v8',
  queries: 'M4 6l4 4-4 4M10 15h6',
  engines: 'M3 4h14v5H3zM3 11h14v5H3zM6 6.5h1M6 13.5h1',
  rules: 'M3 10h4l4-5h6M7 10l4 5h6M15 3l2 2-2 2M15 13l2 2-2 2',
  policies: 'M3 6h8M15 6h2M3 14h2M9 14h8M13 4v4M7 12v4',
  approvals: 'M10 2.5l6 2.5v5c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V5zM7.5 10l2 2 3-4',
  search: 'M14 9A5 5 0 1 1 4 9a5 5 0 0 1 10 0zM13 13l4 4',
  theme: 'M16.5 12A7 7 0 0 1 8 3.5 7 7 0 1 0 16.5 12z',
  keyboard: 'M2 5h16v10H2zM5 8.5h1M9.5 8.5h1M14 8.5h1M7 12h6',
  logout: 'M8 3H4v14h4M9 10h8M14 7l3 3-3 3',
};

export const icon = (name) =>
  svg.icon({ viewBox: '0 0 20 20', 'aria-hidden': true }, path({ d: SHAPES[name] }));
