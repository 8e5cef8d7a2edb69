"""`planner`: a commander that states its mission in PDDL, and carries out the plan."""
