// The API speaks JSON, but people know these sections from the YAML file.

let library;

/** The library has many files, so only the editor's pages fetch it. Call this before the rest. */
export async function loadYaml() {
  library ??= await import('../../lib/yaml/browser/index.js');
  return true;
}

export function toYaml(value) {
  const nothing = value == null || Object.keys(value).length === 0;
  return nothing ? '' : library.stringify(value, { lineWidth: 0 });
}

/** Null for a text with no content. Throws an error that gives the line. */
export const fromYaml = (text) => library.parse(text, { logLevel: 'error' });
