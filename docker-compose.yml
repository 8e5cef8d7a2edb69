# A tournament, its recorder and a viewer. docs/guides/deployment.md says how to bring your own minds.
#
#   docker compose up                       on RabbitMQ
#   docker compose --profile activemq up    on ActiveMQ
#   docker compose --env-file DIR/compose.env up    a contest instead: see docs/guides/contests.md
#
# It needs Compose 2.21 or later. An older one says "no service selected".
#
# No password is fixed. `logins` writes them into volumes, and each container mounts only its own.

name: vbattle

x-often: &often
  interval: 2s
  timeout: 5s
  retries: 5
  start_period: 120s

# The empty profile is active when no other is.
x-tournament: &tournament
  profiles: ["", rabbitmq, activemq]

# The service `image` builds it. It is never pulled, since the name is not ours on any registry.
x-vbattle: &vbattle
  image: vbattle:local
  pull_policy: never
  init: true
  depends_on:
    image: &done {condition: service_completed_successfully}

x-setup: &setup
  <<: *vbattle
  user: root # A new volume is root's.
  working_dir: /
  cap_drop: [ALL]
  network_mode: none

# With no `networks` it is on the default one, which holds only the seats and the broker.
x-client: &client
  <<: *tournament
  init: true
  restart: on-failure
  depends_on:
    rabbitmq: {condition: service_healthy, required: false}
    activemq: {condition: service_healthy, required: false}

x-service: &service
  <<: [*client, *vbattle]
  networks: [services]
  volumes: ["services:/services:ro"]
  environment: &variables
    VBATTLE_VARIABLES: /services/connection.env

x-broker: &broker
  attach: false
  restart: on-failure
  depends_on:
    logins: {<<: *done, restart: true} # For a change of seats.
  networks:
    default: {aliases: [broker]}
    services: {aliases: [broker]}
  ports:
    - 127.0.0.1:${VBATTLE_BROKER_PORT:-61613}:61613
  healthcheck:
    <<: *often
    test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/61613"]

x-broker-files: &broker-files
  type: volume
  source: broker
  read_only: true
  volume: {nocopy: true} # Or the image's own settings are copied into it.

x-rabbitmq: &rabbitmq
  image: rabbitmq:4.2
  tmpfs: ["/var/lib/rabbitmq:mode=1777"] # So that a restart forgets a login that has gone.

x-activemq: &activemq
  image: apache/activemq:6.2.6
  # The image's own script writes in folders that belong to the image's own user.
  entrypoint:
    - java
    - -Xmx1g
    - -XX:+ExitOnOutOfMemoryError
    - -Dactivemq.home=/opt/apache-activemq
    - -Dactivemq.base=/tmp
    - -Dactivemq.conf=/etc/activemq
    - -Dactivemq.data=/tmp/data
    - -jar
    - /opt/apache-activemq/bin/activemq.jar
  command: [start, "xbean:activemq.xml?validate=false"]

# A contest's secrets are all in its folder, which only its owner can read.
x-contest-user: &contest-user ${VBATTLE_CONTEST_USER:-1000:1000}

x-contest-broker: &contest-broker
  user: *contest-user
  restart: unless-stopped
  networks:
    contest:
      aliases: [broker]

x-contest-broker-files: &contest-broker-files
  type: bind
  source: ${VBATTLE_CONTEST:-./contest}/broker
  read_only: true
  bind: &existing {create_host_path: false, selinux: z}

x-contest-service: &contest-service
  <<: *vbattle
  profiles: [contest-rabbitmq, contest-activemq]
  user: *contest-user
  restart: unless-stopped
  stop_signal: SIGINT
  working_dir: /contest
  volumes:
    - {type: bind, source: "${VBATTLE_CONTEST:-./contest}", target: /contest, bind: *existing}

services:
  # These run in turn, and exit.

  image:
    build: .
    image: vbattle:local
    pull_policy: never
    entrypoint: ["true"]
    network_mode: none
    attach: false

  # A container cannot see the profile, so one of these two tells `logins`.
  use-rabbitmq: &use-broker
    <<: *setup
    profiles: ["", rabbitmq]
    entrypoint: [sh, -c, echo rabbitmq > /kept/profile]
    volumes: ["kept:/kept"]
    attach: false

  use-activemq:
    <<: *use-broker
    profiles: [activemq]
    entrypoint: [sh, -c, echo activemq > /kept/profile]

  logins:
    <<: [*tournament, *setup]
    depends_on:
      use-rabbitmq: {<<: *done, required: false}
      use-activemq: {<<: *done, required: false}
    entrypoint:
      - sh
      - -c
      - >-
        vbattle logins / --shared --profile "$$(cat /kept/profile)"
        --broker-port ${VBATTLE_BROKER_PORT:-61613} --db-port ${VBATTLE_DB_PORT:-15432}
    volumes:
      - kept:/kept
      - broker:/broker
      - database:/database
      - services:/services
      # Each volume under /seats is a seat.
      - python:/seats/python
      - javascript:/seats/javascript

  # The tournament.

  engine:
    <<: *service
    command: [run, "${VBATTLE_TOURNAMENT:-stack}", --db, recorder, --exhibition]
    restart: "no" # Starting again would play the tournament again.
    stop_signal: SIGINT

  python-mind:
    <<: [*client, *vbattle]
    command: [mind, veteran, --connection, /seat/connection.env]
    volumes: ["python:/seat:ro"]

  javascript-mind:
    <<: *client
    build: minds/vbattle_minds/starters/javascript
    command: [node, main.js, --connection, /seat/connection.env]
    volumes: ["javascript:/seat:ro"]

  recorder:
    <<: *service
    command: [recorder, --health-file, /tmp/healthy]
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "find /tmp/healthy -mmin -1 | grep -q ."]

  # It has the same port inside and out, so that the link that it prints works on the host.
  viewer:
    <<: *service
    command: [view, --remind, --host, 0.0.0.0, --port, "${VBATTLE_VIEW_PORT:-8000}"]
    environment:
      <<: *variables
      VBATTLE_VIEW_TOKEN: ${VBATTLE_VIEW_TOKEN:-}
    ports:
      - 127.0.0.1:${VBATTLE_VIEW_PORT:-8000}:${VBATTLE_VIEW_PORT:-8000}
    healthcheck:
      <<: *often
      interval: 5s
      test:
        - CMD
        - python
        - -c
        - >-
          from http.client import HTTPConnection;
          page = HTTPConnection("127.0.0.1:${VBATTLE_VIEW_PORT:-8000}");
          page.request("GET", "/");
          assert page.getresponse().status == 200

  postgres:
    <<: *tournament
    image: postgres:17
    user: postgres
    attach: false
    restart: on-failure
    depends_on:
      logins: *done
    networks: [services]
    environment:
      POSTGRES_USER: vbattle
      POSTGRES_PASSWORD_FILE: /database/password
      POSTGRES_DB: vbattle
    # The image sets the password only in a new volume.
    entrypoint:
      - sh
      - -ec
      - |
        if [ -s "$$PGDATA/PG_VERSION" ]; then
          echo "ALTER ROLE vbattle PASSWORD '$$(cat /database/password)'" |
            postgres --single -c exit_on_error=on vbattle > /dev/null
        fi
        exec docker-entrypoint.sh postgres
    volumes:
      - results:/var/lib/postgresql/data
      - database:/database:ro
    ports:
      - 127.0.0.1:${VBATTLE_DB_PORT:-15432}:5432
    healthcheck:
      <<: *often
      # Over TCP, because the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=vbattle]

  rabbitmq:
    <<: [*broker, *rabbitmq]
    profiles: ["", rabbitmq]
    user: rabbitmq
    volumes:
      - {<<: *broker-files, target: /etc/rabbitmq}

  activemq:
    <<: [*broker, *activemq]
    profiles: [activemq]
    user: activemq
    volumes:
      - {<<: *broker-files, target: /etc/activemq}

  # A contest.

  # `vbattle contest`, on files in the checkout: docker compose run --rm contest --help
  contest:
    <<: *vbattle
    profiles: [contest]
    user: *contest-user
    entrypoint: [vbattle, contest]
    network_mode: none
    working_dir: /checkout
    environment:
      VBATTLE_CHECKOUT: /checkout
    volumes:
      - {type: bind, source: ., target: /checkout, bind: *existing}

  contest-ladder:
    <<: *contest-service
    command: [contest, ladder, /contest]
    networks: [contest]
    environment:
      VBATTLE_CONTEST_BROKER_HOST: broker

  # The only way in to the broker. It reads the logins from the folder, as they change.
  contest-gateway:
    <<: *contest-service
    command: [contest, gateway, /contest, --host, 0.0.0.0]
    networks: [contest]
    environment:
      VBATTLE_CONTEST_BROKER_HOST: broker
    ports:
      - host_ip: ${VBATTLE_CONTEST_LISTEN:-127.0.0.1}
        published: ${VBATTLE_CONTEST_TLS_PORT:-61614}
        target: ${VBATTLE_CONTEST_TLS_PORT:-61614}

  # It speaks TLS unless its port is published only on loopback.
  contest-viewer:
    <<: *contest-service
    command:
      [view, --contest, /contest, --host, 0.0.0.0, --port, "${VBATTLE_CONTEST_VIEW_PORT:-8000}"]
    environment:
      VBATTLE_CONTEST_VIEW_LISTEN:
        &view-listen ${VBATTLE_CONTEST_VIEW_LISTEN:-${VBATTLE_CONTEST_LISTEN:-127.0.0.1}}
    ports:
      - host_ip: *view-listen
        published: ${VBATTLE_CONTEST_VIEW_PORT:-8000}
        target: ${VBATTLE_CONTEST_VIEW_PORT:-8000}

  contest-rabbitmq:
    <<: [*contest-broker, *rabbitmq]
    profiles: [contest-rabbitmq]
    volumes:
      - {<<: *contest-broker-files, target: /etc/rabbitmq}

  contest-activemq:
    <<: [*contest-broker, *activemq]
    profiles: [contest-activemq]
    volumes:
      - {<<: *contest-broker-files, target: /etc/activemq}

networks:
  services:
  contest:

volumes:
  results:
  kept:
  broker:
  database:
  services:
  python:
  javascript:
