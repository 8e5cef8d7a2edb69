# build: core
"""The statistics of a Monte Carlo tree search."""

from vbattle_core.key_index import KeyIndex, add_key, clear_keys, find_key, reserve_keys
from vbattle_core.language import Array, Bits, Embedded, Pool, Record, square_root


class Tree(Record):
    """A node is an offset into `tries` and `totals`, which have a cell for each of its options.

    Nodes are found by a key that stands for all that was chosen and seen on the way to them.
    """

    width: int
    nodes: Embedded[KeyIndex]
    tries: Array[int]
    totals: Array[float]
    path: Array[int]  # The cells that this rollout has come through.


def clear_tree(tree: Tree, width: int) -> None:
    tree.width = width
    clear_keys(tree.nodes)
    tree.tries.clear()
    tree.totals.clear()


def make_room_for_node(tree: Tree, pool: Pool) -> bool:
    return (
        reserve_keys(tree.nodes, pool, 1)
        and tree.tries.make_room(pool, tree.width)
        and tree.totals.make_room(pool, tree.width)
        and tree.path.make_room(pool, len(tree.nodes.keys) + 1)
    )


def find_node(tree: Tree, key: Bits) -> int:
    """Negative if there is none."""
    return find_key(tree.nodes, key) * tree.width


def add_node(tree: Tree, key: Bits) -> int:
    for _ in range(tree.width):
        tree.tries.append(0)
        tree.totals.append(0)
    return add_key(tree.nodes, key) * tree.width


def mean_value(tree: Tree, node: int, option: int) -> float:
    return tree.totals[node + option] / max(tree.tries[node + option], 1)


def descend(tree: Tree, node: int, legal: Bits, exploration: float) -> int:
    """Take the legal option with the highest upper bound. Option 0 is the likeliest to be best.

    The bound is PUCT's, which needs no logarithm, so it is the same on every machine.
    """
    visits = 1
    for tries in tree.tries[node : node + tree.width]:
        visits += tries
    reach = exploration * square_root(visits)
    usual = mean_value(tree, node, 0)  # What an option is taken to be worth until it is tried.
    favour = 4 if node else 2  # Below the root, a whim would misjudge the options above it.
    best, highest = 0, -1e300
    for option in range(tree.width):
        if legal >> option & 1:
            bonus = reach if option else favour * reach
            bound = (tree.totals[node + option] + usual + bonus) / (tree.tries[node + option] + 1)
            if bound > highest:
                best, highest = option, bound
    tree.path.append(node + best)
    return best


def back_up(tree: Tree, value: float) -> None:
    for cell in tree.path:
        tree.tries[cell] += 1
        tree.totals[cell] += value
    tree.path.clear()


def most_tried(tree: Tree, node: int) -> int:
    best = 0
    for option in range(tree.width):
        if tree.tries[node + option] > tree.tries[node + best]:
            best = option
    return best
