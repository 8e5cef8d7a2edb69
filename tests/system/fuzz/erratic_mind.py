"""A mind that returns anything at all, and asks its views and forward models for anything."""

import copy
from contextlib import suppress

import numpy as np

import vbattle
from tests.system.fuzz.mutation import NUMBERS, VALUES
from vbattle import Order
from vbattle_schemas.events import TASKS

HUGE = 10**5000  # Python refuses to print it.


class AlwaysRaises:
    """An object whose special methods all raise."""

    def _fail(self, *_):
        raise RuntimeError("it always raises")

    __index__ = __iter__ = __eq__ = __bool__ = __repr__ = __str__ = __len__ = _fail
    __hash__ = None


ODD_VALUES = [HUGE, AlwaysRaises(), np.int64(1), np.arange(2), b"rest", Order.__new__(Order), Order]


def _wrong_arguments():
    """Wrong arguments may raise, but never by way of a bounds check, whose error is IndexError."""
    return suppress(TypeError, ValueError, KeyError, RuntimeError, OverflowError)


class ErraticMind(vbattle.Mind):
    """A mind that acts at random. It keeps the core's errors, which would pass for its own."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.failures = []
        self._earlier = []

    def decide(self, view):
        return self._guarded(self._decide, view)

    def command(self, view):
        return self._guarded(self._command, view)

    def feedback(self, view, event):
        self._guarded(self._query_view, view)

    def _guarded(self, method, view):
        try:
            return method(view)
        except Exception as error:
            self.failures.append(error)
            raise

    def _decide(self, view):
        self._query_view(view)
        if self.random.random() < 0.15:
            self._use_forward_model(view)
        return self._answer(view)

    def _answer(self, view):
        if self.random.random() < 0.5 and (choices := view.choices):
            return self.pick(choices)
        return self._order(view, view.me.warrior.verbs)

    def _command(self, view):
        self._query_view(view)
        if self.random.random() < 0.1:
            self._use_forward_model(view)
        if view.map and self.random.random() < 0.3:
            self._survey(view)
        orders = [self._order(view, TASKS) for _ in range(self.pick([0, 1, 1, 1, 2, 9]))]
        return self.pick([orders, orders, tuple(orders), self.pick(view.choices), self._anything()])

    def _anything(self):
        return self.pick(self.pick([VALUES, ODD_VALUES]))

    def _number(self):
        return self.pick([self.random.randrange(-1, 12), self.pick([*NUMBERS, HUGE])])

    def _cell(self, view):
        if view.map and self.random.random() < 0.8:
            return self.pick(list(view.map.cells))
        return self._number(), self._number()

    def _target(self, view):
        fighter = self.pick([*view.enemies, *view.allies, *view.ghosts, None])
        return self.pick([fighter, self._number(), self._cell(view), "recruit", self._anything()])

    def _order(self, view, verbs):
        verb, target = self.pick(verbs), self._target(view)
        self._earlier = [*self._earlier[-5:], view]
        forms = [verb, (verb, target), [verb, target], self._anything(), self.pick(self._earlier)]
        route = [self._cell(view) for _ in range(self.pick([1, 3]))] * self.pick([1, 1, 333, 1001])
        keys = {"target": target, "cells": route, "ticks": self._number(), "to": self._number()}
        with suppress(TypeError, ValueError, RuntimeError):
            chosen = self.random.sample(sorted(keys), self.pick([0, 1, 1, 2]))
            forms += [Order(verb, **{key: keys[key] for key in chosen})] * 7
        return self.pick(forms)

    def _query_view(self, view):
        name = self.pick([name for name in dir(view) if not name.startswith("_")])
        arguments = {
            "note": ["why", {"value": self._number()}, [{"cells": [self._cell(view)]}]],
            "targets": [self.pick(view.me.warrior.verbs) if name == "targets" else None],
            "in_sight": [self._target(view), self._cell(view)],
        }.get(name, [self.pick([self._target(view), self._cell(view)])])
        member = getattr(view, name)
        with _wrong_arguments():
            if callable(member):
                member(*arguments)
            copy.copy(self.pick([*view.enemies, None]))

    def _survey(self, view):
        one, other = (self.pick([self._cell(view)] * 5 + [self._target(view)]) for _ in range(2))
        weight = self.pick([0, 1, 1e300, float("nan"), self._number()])
        with _wrong_arguments():
            survey = vbattle.Survey(view, self.pick([None, None, *view.allies, *view.enemies]))
            self.pick(
                [
                    lambda: (survey.chokepoints, survey.region(one)),
                    lambda: (survey.suspect([one]), survey.threats(), survey.threat(other)),
                    lambda: survey.cover(one, self._number()),
                    lambda: survey.firing_positions([one, other]),
                    lambda: survey.times(one, avoid=[other]),
                    lambda: survey.route(one, other, weight),
                    lambda: survey.route(one, other, 1, threats={self._cell(view): weight}),
                ]
            )()

    def _use_forward_model(self, view):
        model = vbattle.ForwardModel(view, self.pick([None, 0, -1, 2**70]))
        horizon = view.tick + 5000
        for _ in range(6):
            for request in model.requests:
                if self.random.random() < 0.9:
                    with suppress(ValueError, RuntimeError):
                        model.apply(self.pick([*[request] * 9, view, None]), self._answer(request))
            anyone = view
            with suppress(KeyError, TypeError):
                anyone = model.view(self.random.randrange(-1, 12))
            self._query_view(anyone)
            draw = self.random.random()
            if draw < 0.4:
                model = model.clone(self.pick([None, 7]))
            elif draw < 0.6:
                model = vbattle.ForwardModel(anyone)
            if model.tick > horizon or not model.advance():
                break
        assert model.result in (None, "win", "loss", "draw")
