// Asymmetric Chess's tutorial, which has one capture with each of the elves' and orcs' units.
// Each entry has the unit's name, the board's ranks, the move to find, and the unit's rule.

const ELVES = [
  [
    "Fairy",
    "4p3/3P4/8/8",
    "d4e5",
    "The elves' pawn steps and captures one square diagonally forward, and never straight ahead.",
  ],
  [
    "Unicorn",
    "4p3/1pP5/3N4/8/8",
    "d4e6",
    "It takes one diagonal step and, if that square is empty, may go on to a knight's square beside it.",
  ],
  [
    "Hunter",
    "6p1/8/8/3P4/2B5",
    "c2g6",
    "A bishop that skips the square next to it, whatever stands there, and cannot stop on it.",
  ],
  [
    "Pegasus",
    "3n4/3p4/3P4/3R4",
    "d2d5",
    "It leaps one, two or three squares along a rank or file, over anything.",
  ],
  ["Phoenix", "4r3/8/3Q4/8", "d3e5", "The elves' queen moves as a bishop or as a knight."],
];
const ORCS = [
  [
    "Guard",
    "3Pn3/8/8",
    "d4e4",
    "The orcs' pawn steps straight ahead, and captures ahead or to the side.",
  ],
  [
    "Werewolf",
    "4p3/1p6/2PN4/8/8",
    "d4e6",
    "It takes one straight step and, if that square is empty, may go on to a knight's square beyond it.",
  ],
  ["Harpy", "4p3/3P4/2B5", "c2e4", "It leaps one or two squares diagonally, over anything."],
  [
    "Wyvern",
    "3p4/8/8/8/3P4/3R4",
    "d2d7",
    "A rook that skips the square next to it, whatever stands there, and cannot stop on it.",
  ],
  ["Dragon", "4r3/8/3Q4/8", "d3e5", "The orcs' queen moves as a rook or as a knight."],
];

/** Makes an army's lessons. `ranks` ends with the second rank, and the kings go in two corners. */
const lessonsFor = (army, entries) =>
  entries.map(([unit, ranks, move, rule]) => ({
    title: `The ${unit}`,
    settings: { white: army },
    start: `7k/${"8/".repeat(6 - ranks.split("/").length)}${ranks}/K7 w - - 0 1`,
    text: `${rule} Capture on ${move.slice(2)}.`,
    wants: new RegExp(`^${move}$`),
    move,
    help: `Take the ${unit} from ${move.slice(0, 2)} to ${move.slice(2)}.`,
    done: `That is the ${unit}. In a game, pick any unit to see its moves.`,
  }));

export const lessons = [...lessonsFor("elf", ELVES), ...lessonsFor("orc", ORCS)];
