import { tags } from '../../dom.js';
import { toYaml } from './yaml.js';

const { del, div, ins, pre } = tags;

/** Lines that have moved further than this count as removed and added. */
const LOOK_AHEAD = 200;

const linesOf = (value) => toYaml(value).split('\n').slice(0, -1);

/** The fewest lines to skip on each side until the two agree again. */
function nextMatch(before, after, i, j) {
  for (let skipped = 0; skipped < LOOK_AHEAD; skipped++) {
    for (let removed = 0; removed <= skipped && i + removed < before.length; removed++) {
      if (before[i + removed] === after[j + skipped - removed]) {
        return [removed, skipped - removed];
      }
    }
  }
  return [Math.min(LOOK_AHEAD, before.length - i), Math.min(LOOK_AHEAD, after.length - j)];
}

/** Two values as YAML, with the lines that differ marked. */
export function diff(oldValue, newValue) {
  const [before, after] = [linesOf(oldValue), linesOf(newValue)];
  const rows = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    const [removed, added] = nextMatch(before, after, i, j);
    if (removed + added === 0) {
      rows.push(div(before[i++]));
      j++;
    } else {
      rows.push(...before.slice(i, (i += removed)).map((line) => del(line)));
      rows.push(...after.slice(j, (j += added)).map((line) => ins(line)));
    }
  }
  return pre.code.diff({ tabIndex: 0 }, rows);
}
