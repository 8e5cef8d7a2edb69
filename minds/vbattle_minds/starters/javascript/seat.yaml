# Adds this mind to vBattle's own docker-compose.yml: see README.md. Paths start from that file.
services:
  logins:
    volumes: ["alice:/seats/alice"]
  alice:
    build: ./alice
    command: [node, main.js, --connection, /seat/connection.env]
    volumes: ["alice:/seat:ro"]
    depends_on: [engine]
    restart: on-failure
    init: true
  engine:
    volumes: ["./alice:/alice:ro,z"]
    command: >-
      run /alice/tournament.yaml --set 'factions.mine.mind={remote: alice}' --db recorder
volumes:
  alice:
