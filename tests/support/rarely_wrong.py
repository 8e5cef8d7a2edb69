"""A test mind whose faults are few and far between."""

import vbattle


class RarelyWrong(vbattle.Mind):
    """In each hundred duels, it raises errors in number 37 and gives illegal orders in 71."""

    stateless = True

    def decide(self, view):
        if view.tick > 10 and view.bout.number % 100 == 37:
            raise ValueError("now and then")
        return "fly" if view.tick > 10 and view.bout.number % 100 == 71 else "bash"
