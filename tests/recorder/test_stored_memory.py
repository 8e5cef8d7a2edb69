"""What a mind leaves in its memory is what it finds in the next run."""

import vbattle
from vbattle_recorder.store import Store


class Forgetful(vbattle.Mind):
    def decide(self, view):
        return "jab"

    def end(self, bout):
        if "gone" in self.memory:
            self.memory["found"] = self.memory["new"]
            self.memory["replaced"] = None
            del self.memory["gone"]
        else:
            self.memory.update(new=None, replaced=1, gone=None, nested=[None])


def test_none_is_a_value_and_not_a_deletion(sqlite_url):
    for _ in range(2):
        results = vbattle.run("duel", battles=1, minds={"red": Forgetful}, db=sqlite_url)
    with Store(sqlite_url) as store:
        memory = store.recall(*results.memories)
    assert not results.faults
    assert memory == {"new": None, "found": None, "replaced": None, "nested": [None]}
