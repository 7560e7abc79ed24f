"""Finds the change from one JSON value to another. It is quickest if the two share their parts."""

from typing import Any

import cython

_LOOK_AHEAD = cython.declare(cython.int, 6)


def difference(old: Any, new: Any) -> object:
    """Returns the change from one value to another, in one of three forms.

    An object has the changes to its keys, and `[value]` replaces the whole value. In
    `[head, tail, edits]`, a list keeps so many items at each end, and the edits make the rest.
    """
    if type(old) is dict and type(new) is dict:
        return _between_objects(old, new)
    if type(old) is list and type(new) is list:
        return _between_lists(old, new)
    return (new,)


@cython.cfunc
def _between_objects(old: dict[Any, Any], new: dict[Any, Any]) -> object:
    if len(old) != len(new):
        return (new,)
    changes = {}
    for key, value in new.items():
        if key not in old:
            return (new,)
        if (before := old[key]) is not value and before != value:
            changes[key] = difference(before, value)
    return changes


@cython.cfunc
def _between_lists(old: list[Any], new: list[Any]) -> object:
    """Edits are `[item]` for a new item, or else the number of old ones to skip to reach it."""
    old_end, new_end = len(old), len(new)
    head: cython.Py_ssize_t = 0
    while head < min(old_end, new_end) and old[head] is new[head]:
        head += 1
    while head < min(old_end, new_end) and old[old_end - 1] is new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    edits: list[object] = []
    place: cython.Py_ssize_t = head
    for item in new[head:new_end]:
        for other in range(place, min(place + _LOOK_AHEAD, old_end)):
            if old[other] is item or old[other] == item:
                edits.append(other - place)
                place = other + 1
                break
        else:
            edits.append((item,))
    return head, len(new) - new_end, edits
