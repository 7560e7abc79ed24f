// Reads and writes the text dialect's words, and its fields of the form `key=value`.

const FIELD = /([^\s"=]+)=("(?:[^"\\]|\\.)*"|\S*)/g;
const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;
const CONSTANTS = { true: true, false: false, none: null };
const LIST_KEYS = new Set(["capabilities", "choices", "moves", "ownership", "pv"]);
/** The values of these keys stay strings, even if they look like numbers. */
const TEXT_KEYS = new Set(["engine", "message", "move", "name", "position", "text"]);

/** Writes a value as one word, in quotes only if it needs them. */
function quote(value) {
  const text = String(value);
  if (text && !/[\s#"=\x00-\x1f\x7f]/.test(text)) return text;
  return JSON.stringify(text).replaceAll("#", "\\u0023");
}

export const unquote = (word) => (word.startsWith('"') ? JSON.parse(word) : word);

export const formatWords = (...words) => words.map(quote).join(" ");

export const formatFields = (fields) =>
  Object.entries(fields)
    .map(([key, value]) => `${key}=${quote(value)}`)
    .join(" ");

export function parseFields(line) {
  const fields = [...line.matchAll(FIELD)];
  return Object.fromEntries(fields.map(([, key, word]) => [key, parseValue(key, unquote(word))]));
}

export const parseFieldLines = (text) => text.split("\n").filter(Boolean).map(parseFields);

/** Writes a ruleset with its settings, as `NAME key=value ...`. */
export const formatRuleset = ({ ruleset, settings }) =>
  `${ruleset} ${formatFields(settings)}`.trim();

export const parseRuleset = (line) => ({
  ruleset: line.split(" ")[0],
  settings: parseFields(line),
});

function parseValue(key, word) {
  if (LIST_KEYS.has(key)) return word ? word.split(",") : [];
  if (TEXT_KEYS.has(key)) return word;
  if (NUMBER.test(word)) return Number(word);
  return Object.hasOwn(CONSTANTS, word) ? CONSTANTS[word] : word;
}
