import { logIn } from '../api.js';
import { field } from '../components/controls.js';
import { brand } from '../components/shell.js';
import { failure } from '../components/states.js';
import { tags, useLayoutEffect, useRef, useState } from '../dom.js';
import { useAction } from '../hooks.js';

const { button, code, form, h1, main, p } = tags;

const required = (key, label, type, autocomplete) =>
  field(label, { name: key, type, autocomplete, required: true, autocapitalize: 'none' });

export function Login() {
  const [byToken, setByToken] = useState(false);
  const element = useRef();
  const action = useAction(logIn);
  useLayoutEffect(() => element.current.querySelector('input').focus(), [byToken]);
  const onSubmit = (event) => {
    event.preventDefault();
    action.run(Object.fromEntries(new FormData(event.target)));
  };
  return main.login(
    brand(),
    form.card(
      { key: byToken, ref: element, onSubmit },
      h1('Log in'),
      byToken
        ? required('token', 'Token', 'password', 'off')
        : [
            required('user', 'User', 'text', 'username'),
            required('password', 'Password', 'password', 'current-password'),
          ],
      failure(action.error),
      button.primary({ disabled: action.busy }, 'Log in'),
      button.link(
        { type: 'button', onClick: () => setByToken(!byToken) },
        byToken ? 'Use a password instead' : 'Use a token instead',
      ),
    ),
    p.muted(
      'With no users configured, log in as ',
      code('admin'),
      ' with the password that the first start printed.',
    ),
  );
}
