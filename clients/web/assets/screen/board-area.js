// The board on which the user plays, together with the move bar and the move chooser. It turns the
// cells that are picked into a controller's actions.

import { Board } from "../board/board.js";
import { slotName, withHands } from "../board/hands.js";
import { attachInput } from "../board/input.js";
import { MovePicker, gestureFor, paletteTools } from "../board/move-picker.js";
import { h } from "../dom.js";
import { Refusal, ifRefused } from "../protocol/connection.js";
import { MoveBar, moveButtons, palette } from "./move-bar.js";
import { MoveChooser } from "./move-chooser.js";

export class BoardArea {
  board = new Board({ label: "Board. The arrow keys move over it, and Enter picks a cell." });
  /** The function that is called when the pointer moves to another cell. */
  onHover = null;
  #picker = new MovePicker();
  #moveBar = new MoveBar();
  #boardSlot = h("div", { class: "board-slot" }, this.board.element);
  #chooser;
  /** The cell under the pointer or the keyboard's cursor. */
  #hovered = null;
  /** The hovered cell, or the cell that was picked since. */
  #pointed = null;
  #position = null;
  #hint = null;
  /** An object for a view module's own use, which lasts while one position is shown. */
  #memo = {};

  /** `overlay(view)` is optional, and returns more `{ marks, arrows }` to draw on the board. */
  constructor(controller, overlay) {
    Object.assign(this, { controller, overlay });
    this.#chooser = new MoveChooser(this.board, controller.redraw, () => this.cancel());
    this.board.element.append(this.#chooser.element);
    this.element = h("section", { class: "board-area" }, this.#boardSlot, this.#moveBar.element);
    attachInput(this.board, this);
  }

  /** Returns the `context` for a view module's hooks. Its `view` has been through `refine`. */
  context() {
    const { controller } = this;
    const { position, look, game } = controller.nav;
    if (position !== this.#position) {
      [this.#position, this.#memo] = [position, {}];
      this.#picker.clear();
      this.#picker.selected = pieceWithinMove(position.view);
    }
    const context = {
      view: position.view,
      look,
      turn: position.turn,
      settings: game.settings,
      over: position.result.over,
      active: controller.canMove,
      selected: this.selected,
      pointed: this.#pointed,
      memo: this.#memo,
      perform: (action) => controller.perform(action),
      play: (move) => controller.play(move),
    };
    const view = look.hooks.refine?.(context) ?? position.view;
    return { ...context, view: withHands(view, look.ruleset.players, position.turn) };
  }

  draw() {
    const { controller } = this;
    const context = this.context();
    const { view, look, active, turn } = context;
    const { frame } = controller.animation;
    if (!active) this.#picker.clear();
    this.#selectHintedTool(view);
    const flipped = controller.flipped && Boolean(look.hooks.turns);
    const shown = frame ? frame.view : this.#picker.preview(view, turn);
    const layers = frame ? {} : this.#layers(context);
    this.board.draw(shown, look, { flipped, ...layers });
    this.#boardSlot.style.setProperty("--aspect", this.board.aspect);
    this.#drawGhost(context);
    this.#drawControls(context);
  }

  cancel() {
    this.controller.perform(() => this.#picker.clear());
  }

  /** Chooses a piece by its index in the mover's hand, or in the palette if there is no hand. */
  chooseTool(index) {
    const { view, look, turn } = this.context();
    if (view.hands) return this.pick(slotName(look.ruleset.players.indexOf(turn), index));
    this.controller.perform(() => {
      this.#picker.clear();
      this.#picker.toolId = this.#tools(this.context().view)[index]?.id ?? this.#picker.toolId;
    });
  }

  // `attachInput` uses the next five members.

  get selected() {
    return this.#picker.selected;
  }

  canDrag(cell) {
    const context = this.context();
    const endsMove = this.selected && this.#picker.endingAt(cell, context.view).length;
    return context.active && !endsMove && this.#picker.canSelect(cell, context);
  }

  pick(cell) {
    this.#actOn(cell, (context) => this.#picker.pick(cell, context, this.#tool(context.view)));
  }

  drag(origin, target) {
    this.#actOn(target, (context) => this.#picker.drag(origin, target, context));
  }

  point(cell) {
    if (cell === this.#hovered || !this.controller.nav.game) return;
    this.#pointed = this.#hovered = cell;
    this.#drawGhost(this.context());
    this.onHover();
  }

  /** Queues what a pick does. It is dropped if its game has been left before its turn comes. */
  #actOn(cell, findGesture) {
    const { controller } = this;
    const pickedIn = controller.nav.game?.id;
    controller.perform(() => {
      if (!pickedIn || pickedIn !== controller.nav.game?.id) return undefined;
      this.#pointed = cell;
      if (controller.isMarking) return controller.mark(cell);
      controller.refuseIfBlocked();
      return this.#play(findGesture(this.context()));
    });
  }

  async #play(gesture) {
    if (gesture?.refusal) throw new Refusal(gesture.refusal);
    if (!gesture || gesture.act) return gesture?.act();
    const played = this.controller.play(gesture.move);
    const hasNotation = this.controller.nav.look.ruleset.notation;
    return hasNotation ? played.catch(ifRefused(refuseWithout(gesture.move))) : played;
  }

  /** Returns what the board draws besides the view itself. */
  #layers({ view, active }) {
    const { selected, choices } = this.#picker;
    const { marks = [], arrows } = this.overlay?.(view) ?? {};
    if (selected) marks.push({ cell: selected, type: "selected" });
    if (choices) marks.push(...this.#chooser.involved.map((cell) => ({ cell, type: "involved" })));
    const targets = active ? this.#picker.legalTargets(view) : [];
    return { marks, arrows, targets, annotations: this.controller.nav.node.notes.marks };
  }

  #drawControls(context) {
    const { controller } = this;
    const { position, game, look } = controller.nav;
    const tools = this.#tools(context.view);
    // A button's move counts only in the position that the button was drawn for.
    const isCurrent = () => controller.canMove && position === controller.nav.position;
    const play = (gesture) => controller.perform(() => isCurrent() && this.#play(gesture));
    const controls = look.hooks.moveBar?.(context) || [
      palette(context, tools, this.#picker.chosenTool(tools), (index) => this.chooseTool(index)),
      moveButtons(context, play),
    ];
    this.#moveBar.draw(game.id, controls);
    this.#chooser.draw(context, this.#picker.choices, play, position.hint?.move);
  }

  #tools(view) {
    return paletteTools(view, this.controller.nav.look, this.controller.userSide);
  }

  #tool(view) {
    return this.#picker.chosenTool(this.#tools(view));
  }

  /** Chooses the piece that a new hint places, so that picking the hinted cell plays the move. */
  #selectHintedTool(view) {
    const { hint } = this.controller.nav.position;
    if (hint === this.#hint) return;
    const gesture = gestureFor(hint?.move, view);
    const tool = gesture && !gesture.origin && this.#tools(view).find(({ fits }) => fits(gesture));
    this.#hint = hint;
    if (gesture) this.#picker.clear();
    if (tool) this.#picker.toolId = tool.id;
  }

  /** Shows faintly the piece that a click on the hovered cell would place. */
  #drawGhost({ view, active, turn }) {
    const [cell, picker] = [this.#hovered, this.#picker];
    const isChoosing = picker.selected || picker.choices || picker.pending;
    const canPlace = active && cell && !isChoosing && !this.controller.animation.frame;
    const tool = this.#tool(view);
    const isFree = canPlace && !view.pieces.some((piece) => piece.cell === cell);
    const [gesture] = isFree ? picker.endingAt(cell, view, tool) : [];
    const [kind] = Object.keys(view.kinds);
    const piece = gesture?.move && { kind, player: turn, ...tool?.piece, cell: gesture.target };
    this.board.drawGhost(piece, view);
  }
}

/** Returns the cell of a piece that has made part of a move and must go on, as after a jump. */
const pieceWithinMove = ({ extra, gestures }) => (extra?.within && gestures[0]?.origin) || null;

/** Passes on a refusal without the protocol's spelling of the move, which is not the game's own. */
const refuseWithout = (move) => (message) => {
  throw new Refusal(message.replace(`${move} is illegal`, "That move is illegal"));
};
