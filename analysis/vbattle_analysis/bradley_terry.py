"""The Bradley-Terry model for teams: fitted strengths, and estimates of their error.

Strengths are in natural log-odds. A team is as strong as the mean of its members.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

_MOST_STEPS = 200
_MOST_LEVERAGE = 0.9  # Without a cap, a series that alone links two factions divides by zero.


class BradleyTerryFit:
    """Maximum-likelihood strengths, from each pair's games and the points of its first team.

    Of all the strengths that fit equally well it takes the smallest. So each connected group has a
    mean of 0, and allies that never fight apart are equal.
    """

    def __init__(self, size: int, pairs: Indexes, games: Floats, points: Floats) -> None:
        """`pairs` has the members of each pair's two teams, padded with -1."""
        self._size = size
        is_member = pairs >= 0
        shares = is_member / is_member.sum(axis=2, keepdims=True) * [[1], [-1]]
        self._shares = shares.reshape(len(pairs), -1)
        self._members = np.where(is_member, pairs, pairs[:, :1, :1]).reshape(len(pairs), -1)

        # Each faction is given half a drawn game, spread over its pairs, so that no rating
        # is infinite. Between two factions this is the usual half a win and half a loss.
        present = self._shares != 0
        count = np.bincount(self._members[present], minlength=size)
        self.prior: Floats = (present / count[self._members]).sum(axis=1) / 2

        values, vectors = np.linalg.eigh(self._outer(np.ones(len(pairs))))
        null_space = vectors[:, values < 1e-9]
        self.rank = size - null_space.shape[1]
        self._null_projector = null_space @ null_space.T
        self.strengths = np.zeros(size)
        curvature = self._maximise_likelihood(games + self.prior, points + self.prior / 2)
        self.inverse = cast(Floats, np.linalg.inv(curvature))

    def influence(self, rows: Indexes, games: Floats, points: Floats) -> Floats:
        """How far a cluster of dependent games, such as one series, moves each strength.

        The fit leans towards them, which hides some of their error. Bell and McCaffrey's correction
        restores it: for n equal series it is the familiar n / (n - 1).
        """
        chances = self.chances[rows]
        members, local = np.unique(self._members[rows], return_inverse=True)
        design = np.zeros((len(rows), len(members)))
        places = np.arange(len(rows))[:, None], local.reshape(len(rows), -1)
        np.add.at(design, places, self._shares[rows])
        root = np.linalg.cholesky(self.inverse[np.ix_(members, members)])
        design = design @ root
        leverages, axes = np.linalg.eigh(design.T * (games * chances * (1 - chances)) @ design)
        gradient = axes.T @ (design.T @ (points - games * chances))
        gradient = axes @ (gradient / np.sqrt(1 - np.minimum(leverages, _MOST_LEVERAGE)))
        moved: Floats = self.inverse[:, members] @ np.linalg.solve(root.T, gradient)
        return moved

    def gradient_covariance(self, rows: Indexes, points: Floats, weights: Floats) -> Floats:
        """From independent battles. With `inverse` on each side, it is the strengths' covariance.

        Each line of `rows` and `points` is one way for a battle to go: its pairs of teams, padded
        with -1, and the first team's point in each. `weights` says how many battles went that way.
        """
        errors = np.where(rows >= 0, points - self.chances[rows], 0)
        gradients = (errors[:, :, None] * self._shares[rows]).reshape(len(rows), -1)
        members = self._members[rows].reshape(len(rows), -1)
        # The prior's draws vary as a win and a loss would, or an unbeaten record would be certain.
        total = self._outer(self.prior * ((self.chances - 0.5) ** 2 + 0.25))
        total += _sum_of_outers(self._size, members, gradients, weights)
        return total

    def _maximise_likelihood(self, games: Floats, points: Floats) -> Floats:
        """Use Newton's method, in steps short enough never to overshoot on a lopsided pair.

        Returns the curvature at the maximum.
        """
        for _ in range(_MOST_STEPS):
            self.chances: Floats = 0.5 + 0.5 * np.tanh(self._differences(self.strengths) / 2)
            curvature = self._outer(games * self.chances * (1 - self.chances))
            curvature += self._null_projector
            gradients = (points - games * self.chances)[:, None] * self._shares
            gradient = np.bincount(self._members.ravel(), gradients.ravel(), self._size)
            step = cast(Floats, np.linalg.solve(curvature, gradient))
            longest = np.abs(self._differences(step)).max()
            if longest < 1e-7:
                break
            self.strengths += step * np.log1p(longest) / longest
        return curvature

    def _differences(self, strengths: Floats) -> Floats:
        gaps: Floats = (strengths[self._members] * self._shares).sum(axis=1)
        return gaps

    def _outer(self, weights: Floats) -> Floats:
        return _sum_of_outers(self._size, self._members, self._shares, weights)


def _sum_of_outers(size: int, members: Indexes, values: Floats, weights: Floats) -> Floats:
    """The weighted sum of v vᵀ over sparse vectors v, each a line of `members` and `values`."""
    total = np.zeros(size * size)
    for column in range(members.shape[1]):
        cells = members[:, column, None] * size + members
        terms = (weights * values[:, column])[:, None] * values
        total += np.bincount(cells.ravel(), terms.ravel(), size * size)
    return total.reshape(size, size)
