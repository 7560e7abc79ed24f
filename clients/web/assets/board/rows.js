// Writes a board's rows as a FEN does. Rulesets' view modules import this file for their `editor`.

/** Joins rows of pieces with `/`, and writes each run of empty cells as a number. */
export const writeRows = (rows, letterOf) =>
  rows
    .map((row) => row.map((piece) => (piece ? letterOf(piece) : ".")).join(""))
    .join("/")
    .replace(/\.+/g, (run) => run.length);
