# Adds this mind to vBattle's own docker-compose.yml: see README.md. Paths start from that file.
services:
  alice:
    build: ./alice
    restart: on-failure
    environment:
      VBATTLE_BROKER: stomp://vbattle:vbattle@broker:61613
      VBATTLE_REQUESTS: /queue/vbattle.requests.alice
      VBATTLE_REPLIES: /queue/vbattle.replies.alice
  engine:
    volumes:
      - ./alice:/alice:ro,z
    command: >-
      run /alice/tournament.yaml --set 'factions.mine.mind={remote: alice}' --db recorder
