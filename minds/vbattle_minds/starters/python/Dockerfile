# The image that vBattle's compose stack builds for its engine: `docker compose build engine`.
FROM vbattle-engine
COPY *.py ./
CMD ["mind", "mind.py"]
