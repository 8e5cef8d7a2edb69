# build: core
"""A hash table from well-mixed 64-bit keys to the order in which they were added."""

from vbattle_core.language import Array, Bits, Pool, Record

NOT_FOUND = -1


class KeyIndex(Record):
    """A hash table with open addressing, at most half full."""

    keys: Array[Bits]
    slots: Array[int]  # One more than the number of a key, or 0. Its length is a power of two.


def find_key(index: KeyIndex, key: Bits) -> int:
    """The number of a key, or NOT_FOUND."""
    return index.slots[_slot_of(index, key)] - 1 if len(index.slots) else NOT_FOUND


def add_key(index: KeyIndex, key: Bits) -> int:
    """Add a new key, and return its number. `reserve_keys` must have made room for it."""
    index.slots[_slot_of(index, key)] = len(index.keys) + 1
    index.keys.append(key)
    return len(index.keys) - 1


def reserve_keys(index: KeyIndex, pool: Pool, extra: int) -> bool:
    """Make room for `extra` more keys. Returns whether there was memory for them."""
    if not index.keys.make_room(pool, extra):
        return False
    slots = max(len(index.slots), 16)
    while slots < 2 * (len(index.keys) + extra):
        slots *= 2
    if slots == len(index.slots):
        return True
    if not index.slots.make_room(pool, slots - len(index.slots)):
        return False
    index.slots.resize(slots)
    index.slots.zero()
    for number in range(len(index.keys)):
        index.slots[_slot_of(index, index.keys[number])] = number + 1
    return True


def clear_keys(index: KeyIndex) -> None:
    index.keys.clear()
    index.slots.zero()


def _slot_of(index: KeyIndex, key: Bits) -> int:
    """The slot that holds a key, or the empty one that would."""
    last = len(index.slots) - 1
    slot: int = key & last
    while index.slots[slot] and index.keys[index.slots[slot] - 1] != key:
        slot = (slot + 1) & last
    return slot
