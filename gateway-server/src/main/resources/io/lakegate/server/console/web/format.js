// Figures and times as people read them. A missing value is a dash.

const LOCALE = 'en-US';
const SIZES = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'];
const AGES = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
];

const orDash = (format) => (value) => (value == null ? '–' : format(value));
const formatter = (options) => new Intl.NumberFormat(LOCALE, options).format;
const short = formatter({ maximumSignificantDigits: 3 });
const cents = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const tiny = formatter({ maximumSignificantDigits: 2 });
const relative = new Intl.RelativeTimeFormat(LOCALE, { style: 'short' });

export const count = orDash(formatter({ maximumFractionDigits: 0 }));
export const decimal = orDash(formatter({ maximumFractionDigits: 1 }));
export const compact = orDash(formatter({ notation: 'compact', maximumFractionDigits: 1 }));
export const percent = orDash(formatter({ style: 'percent', maximumSignificantDigits: 2 }));
export const times = orDash((factor) => `${decimal(factor)}×`);
export const plural = (number, noun, nouns = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : nouns}`;

export const bytes = orDash((size) => {
  const power = Math.floor(Math.log2(Math.max(1, Math.abs(size))) / 10);
  const unit = Math.min(power, SIZES.length - 1);
  return `${short(size / 1024 ** unit)} ${SIZES[unit]}`;
});

/** Prices are in whichever currency the configuration uses, so there is no symbol. */
export const money = orDash((amount) => {
  return amount === 0 || Math.abs(amount) >= 0.1 ? cents(amount) : tiny(amount);
});

/** For a column of single queries' costs, whose digits should line up. */
export const smallMoney = (amount) =>
  amount > 0 && amount < 1e-4 ? '< 0.0001' : amount.toFixed(4);

export const moneyChange = (amount) => (amount > 0 ? '+' : '') + money(amount);

export const duration = orDash((ms) => {
  if (ms < 1000) {
    return `${short(ms)} ms`;
  }
  return ms < 120_000 ? `${short(ms / 1000)} s` : `${short(ms / 60_000)} min`;
});

export const dateTime = (instant) =>
  new Date(instant).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function fromNow(instant) {
  const seconds = (new Date(instant) - Date.now()) / 1000;
  const [unit, length] = AGES.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  if (unit) {
    return relative.format(Math.trunc(seconds / length), unit);
  }
  return seconds > 5 ? 'in under a minute' : 'just now';
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** For the API's constants, never for names: `small_files` becomes `Small files`. */
export const words = (constant) => capital(constant.replaceAll('_', ' '));
