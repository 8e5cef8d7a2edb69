"""The built-in minds.

BUILT_IN maps each name to its class as text, so that a mind is imported only when it is used.
"""

BUILT_IN = {
    "random": "vbattle_minds.baselines.minds:RandomMind",
    "script": "vbattle_minds.baselines.minds:Script",
    "fencer": "vbattle_minds.fencer.mind:Fencer",
    "mcts": "vbattle_minds.mcts.mind:Mcts",
    "novice": "vbattle_minds.tactics.warrior_minds:Novice",
    "soldier": "vbattle_minds.tactics.warrior_minds:Soldier",
    "veteran": "vbattle_minds.tactics.warrior_minds:Veteran",
    "captain": "vbattle_minds.tactics.captain:Captain",
    "planner": "vbattle_minds.planner.planner:Planner",
    "rules": "vbattle_minds.rule_based.commander:Rules",
    "partner": "vbattle_minds.partner.commander:Partner",
    "q": "vbattle_minds.tabular.learners:QLearner",
    "phc": "vbattle_minds.tabular.learners:Phc",
    "wolf": "vbattle_minds.tabular.learners:Wolf",
    "tersq": "vbattle_minds.tabular.learners:Tersq",
    "neat": "vbattle_minds.neat.mind:Neat",
}
