// What the browser keeps between visits. Each value carries the version of its format.

const VERSION = 1;

/** The value kept under a name. This tab's own comes first, so two tabs can hold two games. */
export function recall(name, { shared = false } = {}) {
  for (const area of shared ? ["localStorage"] : ["sessionStorage", "localStorage"]) {
    try {
      const kept = JSON.parse(window[area].getItem(`turnwire.${name}`));
      if (kept?.version === VERSION) return kept.value;
    } catch {
      // Storage is barred or damaged: the page works without it.
    }
  }
  return undefined;
}

/** Keep a value, and tell whether the browser took it. */
export function keep(name, value) {
  const text = JSON.stringify({ version: VERSION, value });
  try {
    sessionStorage.setItem(`turnwire.${name}`, text);
    localStorage.setItem(`turnwire.${name}`, text);
    return true;
  } catch {
    return false;
  }
}
