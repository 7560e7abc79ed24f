// The playing surface: the board, with the palette, the chooser and the buttons that make moves.

import { Board } from "../board/board.js";
import { attachInput } from "../board/input.js";
import { Picker } from "../board/picker.js";
import { h } from "../dom.js";
import { Refusal } from "../protocol/connection.js";
import { Chooser } from "./chooser.js";
import { Tray, moveButtons, palette } from "./tray.js";

export class Surface {
  board = new Board({ label: "Board. The arrow keys move over it, and Enter picks a cell." });
  picker = new Picker();
  /** The cell under the pointer or the keyboard's cursor, or the last one picked. */
  pointed = null;
  #tray = new Tray();
  #chooser;
  #hovered = null;
  #frame = null;
  /** A view module's own notes, which last while one position is shown. */
  #memo = {};

  constructor(room, onpoint) {
    Object.assign(this, { room, onpoint });
    this.#chooser = new Chooser(this.board, { redraw: room.redraw, cancel: () => this.cancel() });
    this.board.element.append(this.#chooser.element);
    this.element = h("section", { class: "surface" }, this.board.element, this.#tray.element);
    attachInput(this.board, this);
  }

  /** What a view module's hooks are given. Its `view` has the module's refinements. */
  context() {
    const { room, picker } = this;
    const { frame, look, game } = room.table;
    if (frame !== this.#frame) {
      [this.#frame, this.#memo] = [frame, {}];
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
      ...(picker.choices ? this.#chooser.involved : []).map((cell) => ({ cell, type: "involved" })),
    ];
    const overlay = { marks, hints: active ? picker.hints(view) : [], arrows: this.#advice(view) };
    const flipped = room.flipped && Boolean(look.hooks.turns);
    this.board.draw(still?.view ?? view, look, { flipped, ...(still ? {} : overlay) });
    this.#drawGhost(context);
    this.#drawControls(context);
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

  #drawControls(context) {
    const { room, picker } = this;
    const { frame, game, look } = room.table;
    const tools = this.#tools(context.view);
    // A control's move counts only in the position that it was drawn for.
    const make = (gesture) =>
      room.do(() => room.active && frame === room.table.frame && this.#make(gesture));
    const usual = () => [
      palette(context, tools, picker.tool(tools), (index) => this.chooseTool(index)),
      moveButtons(context, make),
    ];
    this.#tray.draw(game, look.hooks.tray?.(context) || usual());
    this.#chooser.draw(context, picker.choices, make);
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
}
