// Not a module: it must run before the first paint, or a dark page would flash white.
{
  const system = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  let chosen = null;
  try {
    chosen = localStorage.getItem('lakegate.theme');
  } catch {
    // Storage is blocked, so the system decides.
  }
  const apply = () => {
    root.dataset.theme = chosen ?? (system.matches ? 'dark' : 'light');
    dispatchEvent(new Event('themechange'));
  };
  system.addEventListener('change', apply);
  addEventListener('themetoggle', () => {
    chosen = root.dataset.theme === 'dark' ? 'light' : 'dark';
    apply();
    try {
      localStorage.setItem('lakegate.theme', chosen);
    } catch {
      // The choice lasts until the page is closed.
    }
  });
  apply();
}
