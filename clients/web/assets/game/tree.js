// A game's moves as a tree. Each node stands for a position, and holds the move that led to it.
//
//   parent, children   the first child continues the node's own line, and the rest are variations
//   ply                the number of moves from the root
//   player, move       who moved, and the move. The root has no move, and its player is to move.
//   name, number       the move as people write it, and its number
//   notes              the same keys as a ply of `jsonl`: clock, comment, nags, marks, score, ...

export const newRoot = (notes = {}) => ({ parent: null, children: [], ply: 0, notes });

/** Returns the child that a move leads to, and adds that child first if it is new. */
export function addChild(parent, { player, move }) {
  const known = parent.children.find((child) => child.move === move && child.player === player);
  if (known) return known;
  const node = { parent, children: [], ply: parent.ply + 1, player, move, notes: {} };
  parent.children.push(node);
  if (!parent.parent) parent.player ??= player;
  return node;
}

/** Returns the nodes from the first move up to and including this one. */
export function lineTo(node) {
  const line = [];
  for (let at = node; at.parent; at = at.parent) line.push(at);
  return line.reverse();
}

/** Returns a node and the nodes that continue its line. */
export function lineFrom(node) {
  const line = [];
  for (let at = node; at; at = at.children[0]) line.push(at);
  return line;
}

/** Returns whether `node` is `other`, or one of its ancestors. */
export const leadsTo = (node, other) => !node.parent || lineTo(other)[node.ply - 1] === node;

export const siblings = (node) => node.parent?.children.filter((child) => child !== node) ?? [];

/** Makes the line that leads to a node the first at every branch. */
export function promote(node) {
  for (const step of lineTo(node)) step.parent.children = [step, ...siblings(step)];
}

/** Returns every node, depth first, with a node's own line before its variations. */
export function walk(root) {
  const [nodes, stack] = [[], [root]];
  while (stack.length) {
    nodes.push(stack.pop());
    stack.push(...nodes.at(-1).children.toReversed());
  }
  return nodes;
}

/** Converts the nodes of `walk` to a flat list, which JSON can hold however long the game is. */
export function flatten(nodes) {
  const index = new Map(nodes.map((node, n) => [node, n]));
  const flat = ({ parent, children, ply, ...rest }) => ({ parent: index.get(parent), ...rest });
  return nodes.map(flat);
}

export function unflatten(list) {
  const nodes = [];
  for (const { parent, ...rest } of list) {
    nodes.push(Object.assign(nodes.length ? addChild(nodes[parent], rest) : newRoot(), rest));
  }
  return nodes;
}
