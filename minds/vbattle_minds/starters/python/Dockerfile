# For an image to hand in. A seat needs none: see seat.yaml.
# First build the base image in a checkout of vBattle, with `docker compose build image`, or
# `docker load` the one that your organiser gives out.
FROM vbattle:local
COPY --chown=vbattle *.py ./
CMD ["mind", "mind.py"]
