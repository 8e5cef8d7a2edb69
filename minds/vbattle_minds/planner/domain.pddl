; What the platoons of a company can do. It is plain STRIPS with types, which any planner reads.
(define (domain company)
  (:requirements :strips :typing)
  (:types platoon site lane level)
  (:constants level-0 - level)

  (:predicates
    ; What a platoon is fit for.
    (fights ?p - platoon) (shoots ?p - platoon) (smokes ?p - platoon)
    (breaches ?p - platoon) (opens ?p - platoon)
    ; Where it is, and what it is doing there.
    (at ?p - platoon ?s - site) (formed ?p - platoon ?s - site) (engaged ?p - platoon ?s - site)
    (supporting ?p - platoon ?s - site) (securing ?p - platoon ?s - site)
    (free ?p - platoon) (posted ?p - platoon)
    ; The legs between sites. One that is not covered is under fire.
    (leg ?from ?to - site) (open ?from ?to - site) (covered ?from ?to - site)
    (wall ?from ?to - site) (door ?from ?to - site)
    ; A narrow way in has a lane for each platoon that may assault through it.
    (lane-of ?l - lane ?s - site) (vacant ?l - lane)
    ; A site is held if the enemy had it when the plan was made, and key if it is to be secured.
    (held ?s - site) (key ?s - site) (safe ?s - site) (suppressed ?s - site) (secured ?s - site)
    ; STRIPS cannot add up strength. So a site resists at level n if it takes n platoons to clear,
    ; and each level is the share of one platoon.
    (resists ?s - site ?n - level) (share ?p - platoon ?n ?lower - level))

  (:action move
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (leg ?from ?to) (at ?p ?from) (free ?p) (open ?from ?to) (covered ?from ?to)
                       (safe ?from) (safe ?to))
    :effect (and (at ?p ?to) (not (at ?p ?from))))

  (:action form-up
    :parameters (?p - platoon ?from ?to - site ?l - lane)
    :precondition (and (leg ?from ?to) (lane-of ?l ?to) (at ?p ?from) (free ?p)
                       (open ?from ?to) (covered ?from ?to) (safe ?from) (vacant ?l))
    :effect (and (at ?p ?to) (formed ?p ?to) (not (at ?p ?from)) (not (vacant ?l))))

  (:action breach
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (wall ?from ?to) (breaches ?p) (at ?p ?from) (free ?p) (safe ?from))
    :effect (open ?from ?to))

  (:action open
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (door ?from ?to) (opens ?p) (at ?p ?from) (free ?p) (safe ?from))
    :effect (open ?from ?to))

  (:action smoke
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (leg ?from ?to) (smokes ?p) (at ?p ?from) (free ?p) (open ?from ?to)
                       (safe ?from))
    :effect (covered ?from ?to))

  (:action support
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (leg ?from ?to) (held ?to) (shoots ?p) (at ?p ?from) (formed ?p ?from)
                       (free ?p) (open ?from ?to) (safe ?from))
    :effect (and (suppressed ?to) (supporting ?p ?to) (not (free ?p))))

  (:action lift-fire
    :parameters (?p - platoon ?s - site)
    :precondition (and (held ?s) (shoots ?p) (supporting ?p ?s) (safe ?s))
    :effect (and (free ?p) (not (supporting ?p ?s))))

  (:action assault
    :parameters (?p - platoon ?from ?to - site)
    :precondition (and (leg ?from ?to) (held ?to) (fights ?p) (at ?p ?from) (formed ?p ?from)
                       (open ?from ?to) (covered ?from ?to) (safe ?from) (suppressed ?to))
    :effect (and (at ?p ?to) (engaged ?p ?to) (not (at ?p ?from))))

  (:action clear
    :parameters (?p - platoon ?s - site ?n ?lower - level)
    :precondition (and (held ?s) (share ?p ?n ?lower) (engaged ?p ?s) (resists ?s ?n))
    :effect (and (resists ?s ?lower) (not (resists ?s ?n))))

  ; A site on the way, once cleared, is left behind.
  (:action reorganise
    :parameters (?s - site)
    :precondition (and (held ?s) (resists ?s level-0))
    :effect (safe ?s))

  (:action secure
    :parameters (?p - platoon ?s - site)
    :precondition (and (key ?s) (at ?p ?s) (free ?p) (safe ?s))
    :effect (and (secured ?s) (securing ?p ?s) (posted ?p) (not (free ?p)))))
