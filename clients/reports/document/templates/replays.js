// Draws the games that training/replays.py describes, each with a slider through its moves.

const holder = document.getElementById("replays");

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function piece(text) {
  const shade = text[0].toLowerCase();
  const marked = shade === text[0] ? "" : " marked";
  return make("b", { className: (shade === "d" ? "dark" : "light") + marked }, text.slice(1));
}

for (const { title, rows, columns, moves, frames } of JSON.parse(holder.dataset.games)) {
  const board = make("div", { className: "board" });
  board.style.gridTemplateColumns = `repeat(${columns.length}, 1fr)`;
  const last = frames.length - 1;
  const slider = make("input", { type: "range", max: last, ariaLabel: "Move" });
  const caption = make("figcaption");

  slider.oninput = () => {
    const ply = slider.valueAsNumber;
    const cells = rows.flatMap((row) => columns.map((column) => frames[ply][column + row]));
    board.replaceChildren(...cells.map((text) => make("span", {}, text ? piece(text) : "")));
    caption.textContent = `${title}. ${ply ? `Move ${ply}: ${moves[ply - 1]}` : "The start"}`;
  };
  slider.value = last;
  slider.oninput();
  holder.append(make("figure", {}, board, slider, caption));
}
