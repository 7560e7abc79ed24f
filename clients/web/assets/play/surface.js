// The playing surface: the board, with the palette, the chooser and the buttons that make moves.

import { Board } from "../board/board.js";
import { attachInput } from "../board/input.js";
import { Picker } from "../board/picker.js";
import { button, capital, classes, h, patch } from "../dom.js";
import { Refusal } from "../protocol/connection.js";

/** More moves without cells than this are offered as a list, and not as buttons. */
const MAX_BUTTONS = 8;

export class Surface {
  board = new Board({ label: "Board. The arrow keys move over it, and Enter picks a cell." });
  picker = new Picker();
  /** The cell under the pointer or the keyboard's cursor, or the last one picked. */
  pointed = null;
  #tray = h("div", { class: "tray" });
  #chooser = h("div", { class: "chooser-place" });
  #hovered = null;
  #involved = [];
  /** Whether the chooser was opened from the keyboard, which then gets the board back. */
  #byKeyboard = false;
  #game = null;
  #frame = null;
  /** A view module's own notes, which last while one position is shown. */
  #memo = {};

  constructor(room, onpoint) {
    Object.assign(this, { room, onpoint });
    this.board.element.append(this.#chooser);
    this.element = h("section", { class: "surface" }, this.board.element, this.#tray);
    attachInput(this.board, this);
  }

  /** What a view module's hooks are given. Its `view` has the module's refinements. */
  context() {
    const { room, picker } = this;
    const { frame, look, game } = room.table;
    if (frame !== this.#frame) {
      [this.#frame, this.#memo, this.#involved] = [frame, {}, []];
      picker.clear();
    }
    const context = {
      view: frame.view,
      look,
      turn: frame.turn,
      settings: game.settings,
      over: frame.result.over,
      active: room.active,
      selected: picker.selected,
      pointed: this.pointed,
      memo: this.#memo,
      do: (action) => room.do(action),
      play: (move) => room.play(move),
    };
    return { ...context, view: look.hooks.refine?.(context) ?? frame.view };
  }

  draw() {
    const { room, picker } = this;
    const context = this.context();
    const { view, look, active } = context;
    const { still } = room.reel;
    if (!active) picker.clear();
    const marks = [
      ...(picker.selected ? [{ cell: picker.selected, type: "selected" }] : []),
      ...(picker.choices ? this.#involved : []).map((cell) => ({ cell, type: "involved" })),
    ];
    const overlay = { marks, hints: active ? picker.hints(view) : [], arrows: this.#advice(view) };
    const flipped = room.flipped && Boolean(look.hooks.turns);
    this.board.draw(still?.view ?? view, look, { flipped, ...(still ? {} : overlay) });
    this.#drawGhost(context);
    this.#drawTray(context);
    this.#drawChooser(context);
  }

  // What the board's input asks for.

  get selected() {
    return this.picker.selected;
  }

  movable(cell) {
    const { view, turn, active } = this.context();
    const ends = this.selected && this.picker.endingAt(cell, view).length;
    return active && !ends && this.picker.canHold(cell, view, turn);
  }

  pick(cell) {
    this.room.do(() => {
      const { view, turn, active } = this.context();
      this.pointed = cell;
      return active && this.#make(this.picker.pick(cell, view, turn, this.#tool(view)));
    });
  }

  point(cell) {
    if (cell === this.#hovered || !this.room.table.game) return;
    this.pointed = this.#hovered = cell;
    this.#drawGhost(this.context());
    this.onpoint();
  }

  cancel() {
    if (this.picker.choices && this.#chooser.contains(document.activeElement)) this.#refocus();
    this.room.do(() => this.picker.clear());
  }

  chooseTool(index) {
    this.room.do(() => {
      this.picker.toolId = this.#tools(this.context().view)[index]?.id ?? this.picker.toolId;
    });
  }

  #make(gesture) {
    if (gesture?.refusal) throw new Refusal(gesture.refusal);
    return gesture?.act ? gesture.act() : gesture && this.room.play(gesture.move);
  }

  /** The handler of a control that makes a move, which counts only in the position it was for. */
  #maker(gesture) {
    const frame = this.#frame;
    const current = () => this.room.active && frame === this.room.table.frame;
    return () => this.room.do(() => current() && this.#make(gesture));
  }

  #tools(view) {
    return this.picker.tools(view, this.room.table.look, this.room.person);
  }

  #tool(view) {
    return this.picker.tool(this.#tools(view));
  }

  #advice(view) {
    const { frame } = this.room.table;
    const lines = this.room.analysis.live ? (frame.lines ?? []) : [];
    const advice = frame.hint?.move ? [{ pv: [frame.hint.move] }] : lines;
    return advice.flatMap(({ pv, winrate }, rank) => {
      const gesture = view.gestures.find(({ move }) => move === pv?.[0]);
      const text = typeof winrate === "number" && Math.round(winrate * 100);
      return gesture ? [{ ...gesture, text, style: rank ? "other" : "best" }] : [];
    });
  }

  #drawGhost({ view, active, turn }) {
    const [cell, picker] = [this.#hovered, this.picker];
    const free = active && cell && !picker.selected && !picker.choices && !this.room.reel.still;
    const tool = this.#tool(view);
    const empty = free && !view.pieces.some((piece) => piece.cell === cell);
    const [gesture] = empty ? picker.endingAt(cell, view, tool) : [];
    const [kind] = Object.keys(view.kinds);
    const piece = gesture?.move && { kind, player: turn, ...tool?.piece, cell: gesture.target };
    this.board.drawGhost(piece, view);
  }

  /** The tray keeps its height through a game, so that the board does not jump. */
  #drawTray(context) {
    const { view, look } = context;
    const tray = this.#tray;
    if (this.#game !== this.room.table.game) tray.className = "tray";
    this.#game = this.room.table.game;
    patch(tray, look.hooks.tray?.(context) || [this.#palette(view), this.#buttons(view)]);
    if (tray.firstChild) tray.classList.add("used");
    if (tray.querySelector(".palette")) tray.classList.add("tall");
  }

  #palette(view) {
    const { look } = this.room.table;
    const tools = this.#tools(view);
    const chosen = this.picker.tool(tools);
    const choice = (tool, index) =>
      h(
        "button",
        {
          type: "button",
          class: "tool",
          title: `${tool.name} (${index + 1})`,
          "aria-pressed": String(tool === chosen),
          onclick: () => this.chooseTool(index),
        },
        look.figure(tool.piece, view),
        h("span", {}, tool.name, tool.count > 1 && ` ×${tool.count}`),
      );
    const group = { class: "palette", role: "group", "aria-label": "Piece to place" };
    return (tools.length > 1 || tools[0]?.count) && h("div", group, tools.map(choice));
  }

  #buttons(view) {
    const disabled = !this.room.active;
    const loose = view.gestures.filter(({ origin, target }) => !origin && !target);
    const name = ({ label, move }) => capital(label ?? move);
    if (loose.length <= MAX_BUTTONS) {
      return loose.map((gesture) =>
        button(name(gesture), null, this.#maker(gesture), { disabled }),
      );
    }
    const chosen = ({ currentTarget }) =>
      this.#maker(loose[currentTarget.previousSibling.selectedIndex])();
    return [
      h(
        "select",
        { "aria-label": "Move" },
        loose.map((g) => h("option", {}, name(g))),
      ),
      button("Play", null, chosen, { disabled }),
    ];
  }

  #drawChooser({ view, look, turn }) {
    const { choices } = this.picker;
    const opening = choices && !this.#chooser.firstChild;
    const differ = new Set(choices?.map(({ kind }) => kind)).size > 1;
    const option = (gesture) => {
      const show = () => {
        this.#involved = gesture.label?.split(/\W+/) ?? [];
        this.room.redraw();
      };
      const choose = () => {
        this.#refocus();
        this.#maker(gesture)();
      };
      return h(
        "button",
        { type: "button", onclick: choose, onfocus: show, onpointerenter: show },
        differ && gesture.kind && look.figure({ kind: gesture.kind, player: turn }, view),
        h("span", {}, gesture.label ?? view.kinds[gesture.kind]?.name ?? gesture.move),
      );
    };
    const { geometry } = this.board;
    const low = choices && geometry.centre(choices[0].target).y > geometry.height / 2;
    const box = { class: classes("chooser", low && "high"), role: "group", "aria-label": "Choose" };
    const cancel = button("Cancel", "close", () => this.cancel(), { bare: true, class: "quiet" });
    patch(this.#chooser, choices && h("div", box, choices.map(option), cancel));
    if (!opening) return;
    this.#byKeyboard = document.activeElement === this.board.svg;
    this.#chooser.querySelector("button").focus({ preventScroll: true });
  }

  #refocus() {
    if (this.#byKeyboard) this.board.svg.focus();
  }
}
