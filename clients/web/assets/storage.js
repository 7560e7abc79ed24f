// Reads and writes what the browser stores between visits. Each value carries its format's version.

const VERSION = 2;
const PREFIX = "turnwire.";

/** The area of storage that all tabs share. */
export const SHARED = "localStorage";
/** The area that belongs to one tab, and lasts only as long as that tab. */
export const TAB = "sessionStorage";

/** Runs an action and ignores its errors, because storage may be blocked, full or damaged. */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Returns a stored value. Version 1 is accepted: only games changed, and they have new names. */
export function read(name, area = SHARED) {
  const stored = attempt(() => JSON.parse(window[area].getItem(PREFIX + name)));
  return stored?.version <= VERSION ? stored.value : undefined;
}

/** Stores a value, and returns whether the browser accepted it. */
export function write(name, value, area = SHARED) {
  const text = JSON.stringify({ version: VERSION, value });
  return attempt(() => window[area].setItem(PREFIX + name, text) ?? true) ?? false;
}

export const remove = (name, area = SHARED) =>
  attempt(() => window[area].removeItem(PREFIX + name));

export const namesStartingWith = (start, area = SHARED) =>
  (attempt(() => Object.keys(window[area])) ?? [])
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => key.slice(PREFIX.length));

/** Calls `listener(name)` whenever another tab changes a stored value. */
export function watch(listener) {
  const onStorage = ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length));
  addEventListener("storage", onStorage);
}
