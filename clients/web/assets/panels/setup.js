// The dialog that starts a game: who plays, the clock, and the options that the ruleset states.

import { capital, h } from "../dom.js";
import { STRENGTHS, newGame } from "../play/game.js";
import { form, showDialog, submitButton } from "./dialog.js";

const CONTROLS = ["1+0", "3+2", "5+3", "10+5", "30+20"];
const MAX_SEGMENTS = 4;

/** The form begins as `model` is. `start(game)` promises a refusal's message, or nothing. */
export function showSetup(look, model, start) {
  const { name, title, players, options } = look.ruleset;
  const notice = h("p", { class: "notice", role: "alert" });
  const submit = async (fields) => {
    notice.textContent = (await start(newGame(name, read(fields, look)))) ?? "";
    if (!notice.textContent) dialog.close();
  };
  const body = form(
    submit,
    !look.solo && [
      players.map((player) => seat(player, model.seats[player])),
      clock(model.control),
      options.length > 0 && h("hr"),
    ],
    options.map((option) => field(option, model.settings[option.name] ?? option.default, look)),
    notice,
    h("footer", {}, submitButton("Start", { autofocus: true })),
  );
  const dialog = showDialog(`New game: ${title}`, body);
}

function read(fields, { ruleset }) {
  const given = (prefix, names) =>
    names.map((name) => [name, fields[`${prefix}-${name}`]]).filter(([, value]) => value);
  const [minutes, increment] = fields.clock ? fields.clock.split("+").map(Number) : [];
  const seats = given("seat", ruleset.players).map(([player, level]) => [player, Number(level)]);
  return {
    settings: Object.fromEntries(
      given(
        "option",
        ruleset.options.map(({ name }) => name),
      ),
    ),
    seats: Object.fromEntries(seats),
    control: fields.clock ? { base: minutes * 60, increment } : null,
  };
}

function seat(player, level) {
  const engines = STRENGTHS.map(({ name }, index) => [index, `Engine: ${name}`]);
  const choices = [["", "Person"], ...engines];
  return row(`${capital(player)} player`, select(`seat-${player}`, choices, level ?? ""));
}

function clock(control) {
  const text = (word) => `${word.replace("+", " min + ")} s a move`;
  const choices = [["", "None"], ...CONTROLS.map((word) => [word, text(word)])];
  const now = control ? `${control.base / 60}+${control.increment}` : "";
  return row("Clock", select("clock", choices, now));
}

function field(option, value, look) {
  const name = `option-${option.name}`;
  const label = look.hooks.optionNames?.[option.name] ?? capital(option.name.replaceAll("-", " "));
  const help = option.help !== label && option.help;
  const words = option.type === "bool" ? ["false", "true"] : option.choices;
  if (words?.length <= MAX_SEGMENTS) return segments(name, label, words, value, help);
  if (words)
    return row(
      label,
      select(
        name,
        words.map((word) => [word, word]),
        value,
      ),
      help,
    );
  const step = { int: 1, float: "any" }[option.type];
  const limits = step && { type: "number", step, min: option.min, max: option.max };
  return row(label, h("input", { name, value, placeholder: "default", ...limits }), help);
}

const row = (label, control, help) =>
  h("label", { class: "field" }, h("span", {}, label), control, help && h("small", {}, help));

function select(name, choices, chosen) {
  const option = ([value, text]) =>
    h("option", { value, selected: String(value) === String(chosen) }, text);
  return h("select", { name }, choices.map(option));
}

function segments(name, label, words, chosen, help) {
  const segment = (value) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value, checked: value === String(chosen) }),
      h("span", {}, capital(value)),
    );
  return h(
    "div",
    { class: "field", role: "radiogroup", "aria-label": label },
    h("span", {}, label),
    h("div", { class: "segments" }, words.map(segment)),
    help && h("small", {}, help),
  );
}
