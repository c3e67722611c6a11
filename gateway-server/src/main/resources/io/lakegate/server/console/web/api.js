// The admin API, and the login that it is called with. Addresses are relative to the page, so
// that a proxy may serve the console under any prefix.

const LOGGED_IN = 'lakegate.logged-in';
const ROLES = ['user', 'viewer', 'approver', 'admin'];

let session = null;

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A template tag that escapes each value as one part of a path. */
export const path = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

/** Adds the parameters that have a value. */
export function withQuery(address, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== '');
  return given.length ? `${address}?${new URLSearchParams(given)}` : address;
}

export async function request(method, address, { body, headers, signal } = {}) {
  let response;
  try {
    response = await fetch(`api/v1/${address}`, {
      method,
      signal,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: {
        'Content-Type': 'application/json',
        'X-CSRF-Token': session?.csrfToken ?? 'none',
        ...headers,
      },
    });
  } catch {
    throw new ApiError(0, 'The gateway does not answer. Check that it is running and reachable.');
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    if (response.status === 401 && session) {
      setSession(null);
    }
    throw new ApiError(
      response.status,
      problem.detail ?? `The answer was HTTP ${response.status}.`,
    );
  }
  const data = response.status === 204 ? null : await response.json();
  return { data, etag: response.headers.get('ETag') };
}

export const post = async (address, body) => (await request('POST', address, { body })).data;

export const currentSession = () => session;

/** Only decides what is offered. The gateway checks each request itself. */
export const hasRole = (role) => ROLES.indexOf(session?.role) >= ROLES.indexOf(role);

export async function logIn(credentials) {
  setSession(await post('session', credentials));
}

export async function logOut() {
  await request('DELETE', 'session');
  setSession(null);
  dispatchEvent(new Event('logout'));
}

/** Scripts cannot see the cookie, so a note saves a first visit from a request that must fail. */
export async function resumeSession() {
  if (mayBeLoggedIn()) {
    const answer = await request('GET', 'session').catch(() => null);
    setSession(answer?.data ?? null);
  }
}

function setSession(next) {
  session = next;
  remember(next !== null);
  dispatchEvent(new Event('sessionchange'));
}

function mayBeLoggedIn() {
  try {
    return localStorage.getItem(LOGGED_IN) === 'true';
  } catch {
    return true;
  }
}

function remember(loggedIn) {
  try {
    localStorage.setItem(LOGGED_IN, loggedIn);
  } catch {
    // Without storage, every visit asks the gateway.
  }
}
