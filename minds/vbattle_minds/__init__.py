"""The built-in minds."""

BUILT_IN = {
    "random": "vbattle_minds.baselines:RandomMind",
    "script": "vbattle_minds.baselines:Script",
    "fencer": "vbattle_minds.fencer:Fencer",
    "mcts": "vbattle_minds.mcts.mind:Mcts",
    "novice": "vbattle_minds.tactics.grades:Novice",
    "soldier": "vbattle_minds.tactics.grades:Soldier",
    "veteran": "vbattle_minds.tactics.grades:Veteran",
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
