"""`neat`: its outputs, its file, and both ways of evolving it."""

import json
import random
import subprocess
import sys

import pytest

import vbattle
from tests.support.duels import declared, duel, trained, win_rate
from tests.support.manual import Page
from tests.support.simulated_run import SimulatedBroker
from vbattle_minds.neat.genetics import Genetics, private_random
from vbattle_minds.neat.inputs import INPUTS
from vbattle_minds.neat.mind import Neat
from vbattle_minds.neat.network import Genome, Network
from vbattle_minds.neat.network_file import SavedNetworks
from vbattle_minds.neat.outputs import OUTPUTS
from vbattle_minds.neat.realtime import RealTimePopulation
from vbattle_world.breeder import FitnessResult

REPLACING = {"use": "neat", "replace": True, "population": 8, "lifetime": 300}


def file_of(biases, *links):
    return {"version": 1, "networks": [{"genome": {"biases": biases, "links": links}}]}


@pytest.fixture
def loaded(tmp_path):
    def mind(parameters, **options):
        (tmp_path / "net.json").write_text(json.dumps(parameters))
        return {"use": "neat", "load": str(tmp_path / "net.json"), **options}

    return mind


@pytest.mark.parametrize(
    ("output", "verb"),
    [("strike_hard", "swing"), ("strike_fast", "jab"), ("stun", "bash"), ("defend", "guard")],
)
def test_an_output_is_the_action_that_serves_it_best(loaded, output, verb):
    impossible = {"advance": 5, "aid": 4, "prepare": 3, "rest": 2}
    assert declared(loaded(file_of({output: 1, **impossible})))[0] == (0, verb)


def test_a_network_reacts_to_its_inputs(loaded):
    mind = loaded(file_of({"wait": 1}, ["blockable", "defend", 2]))
    guards = [tick for tick, verb in declared(mind, against=["swing"]) if verb == "guard"]
    assert 5 <= guards[0] < 10  # A swing takes 10 ticks, and a guard lasts 5.


@pytest.mark.parametrize("scenario", ["duel", "skirmish", "flag", "siege", "escort"])
def test_any_network_gives_only_legal_orders(scenario):
    changes = {"factions.red.mind": REPLACING | {"population": 30}, "stop.ticks": 250}
    results = vbattle.run(scenario, battles=2, set=changes, strict=True)
    assert results.decisions > 20


def test_a_network_scores_as_neat_python_does():
    genetics = Genetics()
    with private_random(1) as rng:
        [genome] = genetics.fill_population([], 1, rng)
        for _ in range(80):
            genome = genetics.child(genome, genome, [genome])
    assert genome.hidden_in_order()
    native = genetics.to_native(genome)
    for output in genetics.config.output_keys:
        native.nodes[output].activation = "identity"
    config = type("Config", (), {"genome_config": genetics.config})
    theirs = genetics.neat.nn.FeedForwardNetwork.create(native, config)
    inputs = [rng.uniform(-1, 1) for _ in INPUTS]
    assert Network(genome).scores(inputs) == pytest.approx(theirs.activate(inputs))


def test_hidden_nodes_feed_each_other_in_order_and_are_clamped():
    links = [["h0", "rest", 2], ["h1", "h0", 0.5], ["hp", "h1", 9], ["ep", "rest", 7, False]]
    genome = Genome(biases={"h0": 0.25, "h1": 0}, links=links)
    assert Network(genome).scores([1.0] * len(INPUTS))[OUTPUTS.index("rest")] == 1.5


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"tables": {}}, "not the networks of a neat mind"),
        (file_of({}, ["dangr", "rest", 1]), "Did you mean 'danger'"),
        (file_of({}, ["hp", "ep", 1]), "no link can end at 'ep'"),
        (file_of({"defnd": 1}), "Did you mean 'defend'"),
        (file_of({}, ["hp", "rest", 1], ["hp", "rest", 2]), "two links"),
        (file_of({"h0": 0, "h1": 0}, ["h0", "h1", 1], ["h1", "h0", 1]), "a loop"),
        (file_of({"rest": float("nan")}), "networks.0.genome.biases.rest"),
    ],
)
def test_a_bad_file_is_refused(loaded, parameters, cause):
    with pytest.raises(vbattle.InputError, match=cause):
        duel(loaded(parameters))


def test_a_champion_plays_without_neat_python(loaded):
    mind = loaded(file_of({"stun": 1}))
    script = (
        "import sys; sys.modules['neat'] = None; import vbattle\n"
        f"print(vbattle.run('duel', battles=1, set={{'factions.red.mind': {mind!r}}}).battles)\n"
        "vbattle.run('duel', set={'factions.red.mind': {'use': 'neat', 'replace': True}})"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "1\n"
    assert "the 'evolve' extra" in done.stderr


def generations(breeder, count):
    """Evolves for the number of links, and returns the last generation."""
    for _ in range(count):
        genomes = [each.genome["networks"][0]["genome"] for each in breeder.ask()]
        breeder.tell([FitnessResult(len(genome["links"]) - 100) for genome in genomes])
    return breeder.ask()


def test_generations_climb_and_resume():
    unbroken = generations(Neat().breeder(12, 1), 12)
    first = Neat().breeder(12, 1)
    founders = first.ask()
    generations(first, 5)
    resumed = Neat().breeder(12, 1)
    resumed.load(json.loads(json.dumps(first.save())))
    assert generations(resumed, 7) == unbroken != generations(Neat().breeder(12, 2), 12)

    def links(generation):
        return sum(len(each.genome["networks"][0]["genome"]["links"]) for each in generation)

    assert links(unbroken) > links(founders) + 12
    assert all(each.parents and max(each.parents) < 12 for each in unbroken)


@pytest.mark.parametrize("size", [2, 3, 5])
def test_a_tiny_population_keeps_its_size(size):
    assert len(generations(Neat().breeder(size, 1), 25)) == size


def test_evolution_neither_reads_nor_moves_the_global_generator(tmp_path):
    outcomes = []
    for seed in (1, 2):
        random.seed(seed)
        before = random.getstate()
        team = trained(tmp_path / "team.json", REPLACING, battles=40)
        outcomes.append((team, generations(Neat().breeder(6, 1), 3)))
        assert random.getstate() == before
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0]["births"] > 0
    assert sys.modules["neat.genome"].choice == random.choice


def test_a_member_is_replaced_in_the_middle_of_a_battle():
    births = []

    class Recorded(Neat):
        def decide(self, view):
            order = super().decide(view)
            births.append(self.save()["births"])
            return order

    mind = Recorded(replace=True, population=8, lifetime=20)
    vbattle.run("skirmish", battles=1, minds={"red": mind}, strict=True)
    assert births[0] == 0
    assert births[-1] > 2


def test_one_network_plays_the_whole_team_and_the_next_has_the_next_battle():
    mind = Neat(replace=True, population=4, lifetime=10**6)
    vbattle.run("skirmish-3v3-v1", battles=2, set={"lanes": 1}, minds={"red": mind}, strict=True)
    assert [each["ticks"] > 0 for each in mind.save()["networks"]] == [False, False, True, True]


def test_only_the_order_of_fitness_matters():
    def children(rewards):
        members = [
            {"genome": {"biases": {"rest": at}, "links": []}, "species": at // 2, "ticks": 100}
            | {"reward": reward}
            for at, reward in enumerate(rewards)
        ]
        for seed in range(20):
            team = RealTimePopulation(6, 100, SavedNetworks(version=1, networks=members, ticks=199))
            team.credit(team.next_member(), 1, 0, seed)
            yield [member.genome for member in team.saved().networks]

    assert list(children([0, 1, 2, 3, 4, 5])) == list(children([-1000, 1, 2, 3, 4, 5]))


def test_the_weakest_of_those_old_enough_gives_way():
    rewards = [(100, 5), (100, -5), (99, -50), (100, 0)]
    members = [
        {"genome": {"biases": {"rest": at}, "links": []}, "ticks": ticks, "reward": reward}
        for at, (ticks, reward) in enumerate(rewards)
    ]
    team = RealTimePopulation(4, 100, SavedNetworks(version=1, networks=members, ticks=198))
    best = team.next_member()
    team.credit(best, 1, 0, seed=1)
    assert team.saved().births == 0
    team.credit(best, 1, 0, seed=1)
    assert [member.ticks for member in team.saved().networks] == [0, 99, 100, 102]


def test_a_population_goes_on_from_its_save_as_if_unbroken():
    class Reloading(Neat):
        def begin(self, bout):
            if bout.number:
                self.load(json.loads(json.dumps(self.save())))
            super().begin(bout)

    minds = [kind(replace=True, population=8, lifetime=300) for kind in (Neat, Reloading)]
    digests = {duel("neat", battles=60, minds={"red": mind}).digest for mind in minds}
    assert len(digests) == 1
    assert minds[0].save() == minds[1].save()
    assert minds[0].save()["births"] > 5


def test_running_replacement_evolves_a_winner(tmp_path, loaded):
    team = trained(tmp_path / "team.json", REPLACING | {"population": 16}, battles=400)
    untrained = trained(tmp_path / "team.json", REPLACING | {"population": 16}, battles=1)
    frozen = {"replace": True, "population": 16, "lifetime": 10**8}
    rates = [win_rate(loaded(each, **frozen), battles=96, seed=2) for each in (untrained, team)]
    assert rates[1] > rates[0] + 0.2


def test_without_replace_the_fittest_grown_network_plays(loaded):
    members = [
        {"genome": {"biases": {output: 1}, "links": []}, "ticks": ticks, "reward": reward}
        for output, ticks, reward in [("defend", 5, 9), ("strike_fast", 90, 2), ("stun", 10, 1)]
    ]
    assert declared(loaded({"version": 1, "networks": members}, lifetime=10))[0] == (0, "bash")


def test_the_page_lists_every_word_and_its_examples_win(tmp_path, loaded):
    page = Page("docs/reference/neat.md")
    words = [*INPUTS, *OUTPUTS, *Neat.Options.model_fields]
    assert [word for word in words if f"`{word}`" not in page.text] == []
    [team], [network] = page.blocks("yaml"), page.blocks("json")
    assert win_rate(loaded(json.loads(network)), battles=200) > 0.8
    (tmp_path / "team.yaml").write_text(team)
    vbattle.run(tmp_path / "team.yaml", battles=40, strict=True)
    assert json.loads((tmp_path / "team.json").read_text())["births"] > 0


def test_evolve_gives_a_champion_that_a_tournament_can_load(tmp_path):
    sizes = {"generations": 2, "population": 6, "battles": 4, "judge_battles": 0}
    evolved = vbattle.evolve("neat", "duel", output=tmp_path, strict=True, **sizes)
    mind = Neat()
    mind.load(evolved.genome)
    assert duel(evolved.mind).digest == duel("neat", minds={"red": mind}).digest
    assert "strike_hard = " in (tmp_path / "champion.txt").read_text()
    with pytest.raises(vbattle.InputError, match="use `vbattle run`"):
        vbattle.evolve(REPLACING, "duel", **sizes)


def test_a_population_stays_legal_under_delay_and_recovery():
    changes = {"factions.rookie.mind": REPLACING, "clock": None, "stop.ticks": 600}
    assert vbattle.run("league", set=changes, strict=True).decisions > 100


def test_a_population_evolves_the_same_over_a_broker_if_it_is_served_as_a_learner():
    table, few = SimulatedBroker(), {"battles": 6, "lanes": 3}
    table.serve("alice", "neat", "replace=true")
    table.serve("bob", "neat")
    options = {"replace": True, "population": 4, "lifetime": 50}
    local, alice, bob = (
        few | {"factions.red.mind": mind | options}
        for mind in ({"use": "neat"}, {"remote": "alice"}, {"remote": "bob"})
    )
    scenario = "skirmish-3v3-v1"
    assert table.play(scenario, alice).digest == vbattle.run(scenario, set=local).digest
    with pytest.raises(vbattle.VBattleError, match="served as stateless"):
        table.play(scenario, bob, strict=True)
