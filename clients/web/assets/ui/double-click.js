// Makes a double click act once. Its second click would land on whatever the first one opened,
// so the second is dropped, except on a control that is marked `data-repeats`.

// Every browser counts a mouse's clicks, but not all count taps. These define a double tap.
const TAP_MS = 350;
const TAP_PIXELS = 14;

let lastPress = null;
let isSecond = false;

/** Returns whether the current press is the second of a double click. */
export const isSecondClick = () => isSecond;

const listen = (type, listener) => addEventListener(type, listener, { capture: true });

listen("pointerdown", (event) => {
  const isSoon = event.pointerType !== "mouse" && event.timeStamp - lastPress?.timeStamp < TAP_MS;
  isSecond = isSoon && Math.hypot(event.x - lastPress.x, event.y - lastPress.y) < TAP_PIXELS;
  lastPress = event;
});

listen("mousedown", ({ detail }) => {
  if (lastPress?.pointerType === "mouse") isSecond = detail > 1;
});

listen("click", (event) => {
  if (!isSecond || !event.detail || event.target.closest("[data-repeats], input, textarea")) return;
  event.preventDefault();
  event.stopPropagation();
});

// Holding Enter down would otherwise press a button again and again.
listen("keydown", (event) => {
  const presses = event.key === "Enter" && !event.target.closest("[data-repeats], textarea");
  if (event.repeat && presses) event.preventDefault();
});
