import { tags, useLayoutEffect, useRef } from '../dom.js';
import { useAction } from '../hooks.js';
import { failure } from './states.js';

const { button, dialog, div, footer, form, h2 } = tags;

/**
 * A modal form. `onConfirm` gets its fields by name; if that throws, the dialog stays and shows why.
 * Without `confirm`, the label of that button, it only informs.
 */
export function Dialog({ title, confirm, danger, onConfirm, onClose, children }) {
  const element = useRef();
  useLayoutEffect(() => element.current.showModal(), []);
  const close = () => element.current?.close();
  const action = useAction(async (fields) => {
    await onConfirm(fields);
    close();
  });
  const onSubmit = (event) => {
    event.preventDefault();
    action.run(Object.fromEntries(new FormData(event.target)));
  };
  return dialog(
    { ref: element, onClose, 'aria-label': title },
    form(
      { onSubmit },
      h2(title),
      div.dialogBody(children, failure(action.error)),
      footer.actions(
        button({ type: 'button', onClick: close }, confirm ? 'Cancel' : 'Close'),
        confirm && button({ class: danger ? 'danger' : 'primary', disabled: action.busy }, confirm),
      ),
    ),
  );
}
