# cython: annotation_typing=False
# mypy: warn-return-any=False
"""Turns a network's logits into the priors of a node's children."""

from typing import Any

import cython

if not cython.compiled:
    from turnwire.engine.search.network.leaves import MAX_CHILDREN
    from turnwire.engine.search.nodes import Node, NodePointer
    from turnwire.engine.support.intrinsics.libc import expf, memset, qsort

_FAMILY_SHARE: float = cython.declare(cython.float, 0.2)
"""A move keeps this share of its prior, and gives the rest to the likeliest of its family."""
_LEAST_LOGIT: float = cython.declare(cython.float, -30)
_LEAST_PRIOR: float = cython.declare(cython.float, 0.0005)
"""In a crowded position, a move needs at least this prior."""


def softmax(choices: Any, count: int, area: int) -> None:
    """Sets the priors. Each family's best move gets most of its weight, to keep visits together."""
    bests = cython.declare("float[1025]")
    totals = cython.declare("float[1025]")
    memset(bests, 0, (area + 1) * cython.sizeof(cython.float))
    memset(totals, 0, (area + 1) * cython.sizeof(cython.float))
    top: float = cython.declare(cython.float, choices[0].logit)
    for index in range(count):
        top = max(top, choices[index].logit)
    total: float = cython.declare(cython.float, 0)
    for index in range(count):
        choice = choices + index
        choice.prior = expf(max(choice.logit - top, _LEAST_LOGIT))
        bests[choice.family] = max(bests[choice.family], choice.prior)
        totals[choice.family] += choice.prior
        total += choice.prior
    for index in range(count):
        choice = choices + index
        if choice.family:  # multiplies, because a branch would be mispredicted in each family
            is_best: int = cython.declare(cython.int, choice.prior == bests[choice.family])
            choice.prior *= _FAMILY_SHARE
            choice.prior += (1 - _FAMILY_SHARE) * is_best * totals[choice.family]
            totals[choice.family] *= 1 - is_best
        choice.prior /= total


def make_children(choices: Any, count: int, nodes: Any, is_crowded: bool) -> int:
    """Makes nodes for choices, from the likeliest down, and returns their count.

    A position is crowded if it has more than `MAX_CHILDREN` moves. It keeps only the likeliest.
    """
    if is_crowded:
        count = _keep_likeliest(choices, count)
    keys = cython.declare("int[64]")
    memset(keys, 0, cython.sizeof(keys))
    for index in range(count):  # The index breaks ties, so that no two have the same rank.
        keys[index] = cython.cast(cython.int, choices[index].prior * 0x1000000) * 64 + 63 - index
    for index in range(count):  # Counting needs no branch, and so is faster than sorting.
        rank: int = cython.declare(cython.int, 0)
        for other in range((count + 3) & ~3):
            rank += keys[other] > keys[index]
        init_node(nodes + rank, choices + index)
    return count


def sort_nodes(nodes: Any, count: int) -> None:
    """Puts the nodes that have been visited first, and then the rest from the likeliest down."""
    qsort(nodes, count, cython.sizeof(Node), _compare)


def init_node(node: Any, choice: Any) -> None:
    memset(node, 0, cython.sizeof(Node))
    node.move, node.prior = choice.move, choice.prior


def _keep_likeliest(choices: Any, count: int) -> int:
    """Keeps the choices above a prior that at most `MAX_CHILDREN` have, and counts them."""
    least: float = cython.declare(cython.float, 0)
    left: int = cython.declare(cython.int, MAX_CHILDREN + 1)
    while left > MAX_CHILDREN:
        higher: float = cython.declare(cython.float, 2 * least if least else _LEAST_PRIOR)
        left = 0
        for index in range(count):
            left += choices[index].prior >= higher
        if left:
            least = higher
    kept: int = cython.declare(cython.int, 0)
    for index in range(count):
        move, prior = choices[index].move, choices[index].prior
        choices[kept].move, choices[kept].prior = move, prior
        kept += prior >= least
    return min(kept, MAX_CHILDREN)


def _compare(first: Any, second: Any) -> int:
    one, other = cython.cast(NodePointer, first), cython.cast(NodePointer, second)
    if (one.visits > 0) != (other.visits > 0):
        return -1 if one.visits else 1
    if one.prior != other.prior:
        return -1 if one.prior > other.prior else 1
    return one.move - other.move
