"""The built-in minds."""

BUILT_IN = {
    "random": "vbattle_minds.simple:RandomMind",
    "script": "vbattle_minds.simple:Script",
    "fencer": "vbattle_minds.fencer:Fencer",
    "mcts": "vbattle_minds.mcts:Mcts",
    "novice": "vbattle_minds.tactics.grades:Novice",
    "soldier": "vbattle_minds.tactics.grades:Soldier",
    "veteran": "vbattle_minds.tactics.grades:Veteran",
    "captain": "vbattle_minds.tactics.captain:Captain",
    "planner": "vbattle_minds.planning.planner:Planner",
    "rules": "vbattle_minds.rules.commander:Rules",
    "partner": "vbattle_minds.partner.commander:Partner",
    "q": "vbattle_minds.learners:QLearner",
    "phc": "vbattle_minds.learners:Phc",
    "wolf": "vbattle_minds.learners:Wolf",
    "tersq": "vbattle_minds.learners:Tersq",
    "neat": "vbattle_minds.neat.mind:Neat",
}
