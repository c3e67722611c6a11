import { post } from '../../api.js';
import { card } from '../../components/parts.js';
import { failure, notice } from '../../components/states.js';
import { tags, useState } from '../../dom.js';
import { useAction } from '../../hooks.js';

const { button, p, span } = tags;

/** Asks the gateway what the editor's text would do, and shows the section's report of that. */
export function WhatIf({ section: { address, whatIf }, text, parse }) {
  const [last, setLast] = useState(null);
  const ask = useAction(async () => {
    setLast(null);
    setLast({ text, answer: await post(`${address}/what-if`, parse()) });
  });
  return card(
    {
      title: 'What if',
      actions: button({ type: 'button', disabled: ask.busy, onClick: ask.run }, whatIf.action),
    },
    failure(ask.error),
    last &&
      last.text !== text &&
      notice('warn', span('The text has changed since this was worked out.')),
    last ? whatIf.report(last.answer) : p.muted(whatIf.lead, ' Nothing runs or changes.'),
  );
}
