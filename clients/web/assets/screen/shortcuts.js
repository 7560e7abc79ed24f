// The keyboard shortcuts of a game's screen. The rules dialog lists them for the user.

export function attachShortcuts({ controller, boardArea }) {
  const { nav, performStep: step } = controller;
  const anywhere = {
    PageUp: () => step(-1),
    PageDown: () => step(1),
    Home: () => step(-Infinity),
    End: () => step(Infinity),
    Escape: () => boardArea.cancel(),
    u: () => controller.perform(() => controller.undo?.()),
    h: () => controller.perform(() => controller.hint?.()),
    f: () => controller.perform(() => controller.flip()),
    r: () => nav.look.solo && controller.perform(() => controller.restart()),
    p: () => controller.perform(() => controller.play("pass")),
    b: () => boardArea.board.svg.focus(),
  };
  const offBoard = { ArrowLeft: () => step(-1), ArrowRight: () => step(1) };

  // A view module's key is looked up again in the queue, as the position may have changed.
  const rulesetShortcut = (key) => {
    const find = () => nav.look.hooks.keys?.(boardArea.context())?.[key];
    return find() && (() => controller.perform(() => find()?.()));
  };

  const onKeyDown = (event) => {
    const { key, target } = event;
    const isTyping = target.closest?.("input, select, textarea, dialog");
    const isChoosing = key.startsWith("Arrow") && target.closest?.(".chooser");
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    if (!nav.game || isTyping || isChoosing || hasModifier) return;
    const action =
      rulesetShortcut(key) ||
      (/^[1-9]$/.test(key) && (() => boardArea.chooseTool(key - 1))) ||
      anywhere[key] ||
      (target !== boardArea.board.svg && offBoard[key]);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || key.length > 1) action(); // A letter that is held down acts only once.
  };
  document.addEventListener("keydown", onKeyDown, { capture: true });
}
