import { tags, useEffect, useRef, useState } from '../dom.js';
import { icon } from './icon.js';

const { button, div, input, kbd, label, option, select, span } = tags;

const TYPING_PAUSE_MS = 250;

/** Reports its text once typing pauses. The key / leads here. */
export function SearchBox({ value = '', placeholder, onSearch }) {
  const [typed, setTyped] = useState(null);
  const timer = useRef();
  useEffect(() => () => clearTimeout(timer.current), []);
  const onInput = ({ target }) => {
    setTyped(target.value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      onSearch(target.value);
      setTyped(null);
    }, TYPING_PAUSE_MS);
  };
  return label.search(
    icon('search'),
    input({
      type: 'search',
      value: typed ?? value,
      placeholder,
      'aria-label': placeholder,
      onInput,
    }),
    kbd('/'),
  );
}

/** Here and below, `options` are pairs of a value and its label. */
export const dropDown = (name, value, options, onChange) =>
  select(
    { 'aria-label': name, value, onChange: ({ target }) => onChange(target.value) },
    options.map(([each, text]) => option({ value: each }, text)),
  );

const choices = (name, value, options, onChange) => [
  { role: 'group', 'aria-label': name },
  options.map(([each, text]) =>
    button({ type: 'button', 'aria-pressed': each === value, onClick: () => onChange(each) }, text),
  ),
];

export const segmented = (...args) => div.segmented(...choices(...args));

export const tabs = (...args) => div.tabs(...choices(...args));

export const field = (text, props) => label.field(span(text), input(props));
