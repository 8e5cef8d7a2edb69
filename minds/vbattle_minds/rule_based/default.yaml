# The default rules. A squad follows the first that holds and can be done.
rules:
  # Warriors know how to play an objective.
  - when: objective > 0
    do: attack
  # Once the armies have met, everyone fights.
  - when: gap <= 2
    do: attack
  - when: distance <= 2
    do: attack
  # Shooters stay behind the rest, and nobody goes in alone.
  - when: shooters > 0.5 and lead > 0
    do: hold
  - when: lead > 1
    do: hold
  - when: apart > 5
    do: regroup
  - do: advance
