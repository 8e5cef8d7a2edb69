# build: core
"""A priority queue of spots, for a search whose costs never fall.

A spot waits in a list that is chosen by the highest digit, in base 64, in which its cost differs
from the last one taken. Most go straight to the list of their exact cost.
"""

from vbattle_core.language import Array, Bits, Long, Pool, Record, inline, lowest_bit

END = 0
"""What follows the last spot of a list. Spot 0 is no cell."""
_LEVELS = 6
_ONE: Bits = 1


class RadixHeap(Record):
    """A radix heap: linked lists of spots, one for each digit at each level."""

    heads: Array[int]
    in_use: Array[Bits]  # By level, a bit for each list that is not empty.
    links: Array[int]  # By spot: the next in its list.
    costs: Array[int]  # By spot.
    cost: Long  # The cost that was last taken.


def allocate_heap(heap: RadixHeap, spots: int, pool: Pool) -> bool:
    """Give a heap its arrays. Returns whether there was memory for them."""
    return (
        heap.heads.try_allocate(pool, 64 * _LEVELS)
        and heap.in_use.try_allocate(pool, _LEVELS)
        and heap.links.try_allocate(pool, spots)
        and heap.costs.try_allocate(pool, spots)
    )


def clear_heap(heap: RadixHeap) -> None:
    heap.heads.zero()
    heap.in_use.zero()
    heap.cost = 0


@inline
def push_spot(heap: RadixHeap, spot: int, cost: Long) -> None:
    """Queue a spot. Its cost must be no less than the last that was taken."""
    level: int = 0
    while (cost ^ heap.cost) >> 6 * level >= 64:
        level += 1
    digit: int = cost >> 6 * level & 63
    heap.costs[spot], heap.links[spot] = cost, heap.heads[64 * level + digit]
    heap.heads[64 * level + digit] = spot
    heap.in_use[level] |= _ONE << digit


@inline
def take_cheapest(heap: RadixHeap) -> int:
    """Remove the list of all the spots of least cost, and return its first, or END if none."""
    level: int = 0
    while level < _LEVELS:
        if not heap.in_use[level]:
            level += 1
            continue
        digit = lowest_bit(heap.in_use[level])
        spot, heap.heads[64 * level + digit] = heap.heads[64 * level + digit], END
        heap.in_use[level] ^= _ONE << digit
        heap.cost = (heap.cost >> 6 * level & -64 | digit) << 6 * level
        if not level:
            return spot
        while spot != END:
            following = heap.links[spot]
            push_spot(heap, spot, heap.costs[spot])
            spot = following
        level = 0
    return END
