name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian, since Ubuntu's Chromium is a snap.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # .ci/run installs Compose and geckodriver with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  versions:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        python: ["3.12", "3.13", "3.14", "3.15"]
        resolution: [highest]
        include:
          - {python: "3.11", resolution: lowest-direct}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make test-versions RESOLUTION=${{ matrix.resolution }}

  compose:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {broker: rabbitmq, profiles: ""}
          - {broker: activemq, profiles: activemq}
    name: compose (${{ matrix.broker }})
    env:
      COMPOSE_PROFILES: ${{ matrix.profiles }}
      BROKER: ${{ matrix.broker }}
    steps:
      - uses: actions/checkout@v5
      - name: Start, and become healthy
        run: |
          docker compose up --build --wait --wait-timeout 300
          test -n "$(docker compose ps --quiet "$BROKER")"
      - name: Play to the standings
        timeout-minutes: 5
        run: |
          until [[ $(docker compose logs engine) =~ Run\ ([a-z0-9]+),\ seed ]]; do sleep 2; done
          echo "RUN=${BASH_REMATCH[1]}" >> "$GITHUB_ENV"
      - name: Follow the viewer's link from the host
        run: |
          [[ $(docker compose logs viewer) =~ http://[^[:space:]]+ ]]
          curl --fail --silent --location "${BASH_REMATCH[0]}" | grep viewer.js
          curl --fail --silent "http://127.0.0.1:8000/api/runs" | grep "$RUN"
      - name: Nothing that stays up is root, and nothing has restarted
        run: |
          for service in $(docker compose ps --services); do
            test "$(docker compose exec -T "$service" id -u)" -gt 0
            test "$(docker inspect --format '{{.RestartCount}}' "$(docker compose ps --quiet "$service")")" = 0
          done
      - name: A seat reaches the broker, and not the database
        run: |
          reaches() { docker compose exec -T python-mind bash -c "exec 3<>/dev/tcp/$1"; }
          reaches broker/61613
          if reaches postgres/5432; then exit 1; fi
      - name: Keep the results when the containers are gone
        run: |
          docker compose logs --no-color
          docker compose down
          docker compose up --wait postgres
          docker compose run --rm -T recorder report "$RUN" | grep javascript
      - if: failure()
        run: docker compose logs --no-color

  # The tests run images on a stand-in, which enforces nothing. This is the real engine.
  containers:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      RUN: vbattle run alice/tournament.yaml --db none --json
      OURS: --quiet --filter label=vbattle.hatch
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install ".[contest]"
      - run: vbattle init alice --language javascript
      - run: docker build --tag starter:1 alice
      - name: An image fights the same battles as its command, and is removed
        run: |
          plain=$($RUN | jq --exit-status .digest)
          contained=$($RUN --set factions.mine.mind.image=starter:1 | jq --exit-status .digest)
          test "$plain" = "$contained"
          test -z "$(docker ps --all $OURS)"
      - name: It is confined, dies with a killed run, and is removed by the next
        timeout-minutes: 5
        run: |
          $RUN --set factions.mine.mind.image=starter:1 --battles 10000000 &
          engine=$!
          until mind=$(docker ps --quiet --filter ancestor=starter:1) && [ -n "$mind" ]; do sleep 1; done
          inside() { docker exec "$mind" "$@"; }
          test "$(inside ls /sys/class/net)" = lo
          test "$(inside cat /sys/fs/cgroup/memory.max)" = $((512 << 20))
          test "$(inside cat /sys/fs/cgroup/pids.max)" = 128
          test "$(inside cat /sys/fs/cgroup/cpu.max)" = "100000 100000"
          inside sh -c 'touch /tmp/file && ! touch /home/node/file'
          kill -KILL "$engine"
          while [ -n "$(docker ps $OURS)" ]; do sleep 1; done
          $RUN --set factions.mine.mind.image=starter:1 --battles 2
          test -z "$(docker ps --all $OURS)"
      - if: failure()
        run: cat vbattle-logs/*.log
