# A tournament, its recorder and a viewer. docs/guides/deployment.md says how to bring your own minds.
#
#   docker compose up                       on RabbitMQ
#   docker compose --profile activemq up    on ActiveMQ
#   docker compose --env-file DIR/compose.env up    a contest instead: see docs/guides/contests.md
#
# Every service waits for those that it needs, so they start in any order.
# Outside a contest the passwords are no secret, which is why ports open on 127.0.0.1 only.

name: vbattle

x-urls:
  - &broker-url stomp://vbattle:vbattle@broker:61613
  - &database-url postgresql://vbattle:vbattle@postgres:5432/vbattle

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 120s

# The empty profile is active when no other is.
x-tournament: &tournament
  profiles: ["", rabbitmq, activemq]

x-vbattle: &vbattle
  <<: *tournament
  build: .
  init: true
  restart: on-failure
  environment:
    VBATTLE_BROKER: *broker-url

x-broker: &broker
  restart: on-failure
  networks:
    default:
      aliases: [broker]
  ports:
    - 127.0.0.1:${VBATTLE_BROKER_PORT:-61613}:61613
  healthcheck:
    <<: *often
    test:
      - CMD
      - bash
      - -c
      - >-
        exec 3<>/dev/tcp/127.0.0.1/61613 &&
        printf 'CONNECT\naccept-version:1.2\nhost:/\nlogin:vbattle\npasscode:vbattle\n\n\0' >&3 &&
        read -r -d '' answer <&3 &&
        printf 'DISCONNECT\nreceipt:bye\n\n\0' >&3 &&
        read -r -d '' <&3 &&
        [[ $$answer == CONNECTED* ]]

# A contest's secrets are all in its folder, which only its owner can read.
x-contest-user: &contest-user ${VBATTLE_CONTEST_USER:-1000:1000}

x-contest-broker: &contest-broker
  user: *contest-user
  restart: unless-stopped
  networks:
    contest:
      aliases: [broker]
  ports:
    - host_ip: ${VBATTLE_CONTEST_LISTEN:-127.0.0.1}
      published: ${VBATTLE_CONTEST_TLS_PORT:-61614}
      target: ${VBATTLE_CONTEST_TLS_PORT:-61614}

x-contest-broker-files: &contest-broker-files
  type: bind
  source: ${VBATTLE_CONTEST:-./contest}/broker
  read_only: true
  bind: &existing {create_host_path: false, selinux: z}

x-contest-vbattle: &contest-vbattle
  profiles: [contest-rabbitmq, contest-activemq]
  build: .
  init: true
  user: *contest-user
  restart: unless-stopped
  stop_signal: SIGINT
  working_dir: /contest
  volumes:
    - {type: bind, source: "${VBATTLE_CONTEST:-./contest}", target: /contest, bind: *existing}

services:
  engine:
    <<: *vbattle
    command: [run, "${VBATTLE_TOURNAMENT:-stack}", --db, recorder, --exhibition]
    restart: "no" # Starting again would play the tournament again.
    stop_signal: SIGINT

  python-mind:
    <<: *vbattle
    command: [mind, veteran, --as, python]

  javascript-mind:
    <<: *tournament
    build: minds/vbattle_minds/starters/javascript
    init: true
    restart: on-failure
    environment:
      VBATTLE_BROKER: *broker-url
      VBATTLE_REQUESTS: /queue/vbattle.requests.javascript
      VBATTLE_REPLIES: /queue/vbattle.replies.javascript

  recorder:
    <<: *vbattle
    command: [recorder, --health-file, /tmp/healthy]
    environment: &both-urls
      VBATTLE_BROKER: *broker-url
      VBATTLE_DB: *database-url
    healthcheck:
      <<: *often
      test: [CMD-SHELL, "find /tmp/healthy -mmin -1 | grep -q ."]

  # It has the same port inside and out, so that the link that it prints works on the host.
  viewer:
    <<: *vbattle
    command: [view, --host, 0.0.0.0, --port, "${VBATTLE_VIEW_PORT:-8000}"]
    environment:
      <<: *both-urls
      VBATTLE_VIEW_TOKEN: ${VBATTLE_VIEW_TOKEN:-}
    ports:
      - 127.0.0.1:${VBATTLE_VIEW_PORT:-8000}:${VBATTLE_VIEW_PORT:-8000}
    healthcheck:
      <<: *often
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
    restart: on-failure
    environment:
      POSTGRES_USER: vbattle
      POSTGRES_PASSWORD: vbattle
      POSTGRES_DB: vbattle
    volumes:
      - results:/var/lib/postgresql/data
    ports:
      - 127.0.0.1:${VBATTLE_DB_PORT:-15432}:5432
    healthcheck:
      <<: *often
      # Over TCP, because the server that sets up a new volume answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=vbattle]

  rabbitmq:
    <<: *broker
    profiles: ["", rabbitmq]
    image: rabbitmq:4.2
    user: rabbitmq
    hostname: rabbitmq # Its data is filed under this name.
    volumes:
      - ./deploy/rabbitmq:/etc/rabbitmq:ro,z

  activemq:
    <<: *broker
    profiles: [activemq]
    image: apache/activemq:6.2.6
    user: activemq
    command: [activemq, console, "xbean:activemq.xml?validate=false"]
    volumes:
      - ./deploy/activemq/activemq.xml:/opt/apache-activemq/conf/activemq.xml:ro,z

  contest-ladder:
    <<: *contest-vbattle
    command: [contest, ladder, /contest]
    networks: [contest]
    environment:
      VBATTLE_CONTEST_BROKER_HOST: broker

  contest-viewer:
    <<: *contest-vbattle
    command:
      [view, --contest, /contest, --host, 0.0.0.0, --port, "${VBATTLE_CONTEST_VIEW_PORT:-8000}"]
    ports:
      - host_ip: ${VBATTLE_CONTEST_LISTEN:-127.0.0.1}
        published: ${VBATTLE_CONTEST_VIEW_PORT:-8000}
        target: ${VBATTLE_CONTEST_VIEW_PORT:-8000}

  contest-rabbitmq:
    <<: *contest-broker
    profiles: [contest-rabbitmq]
    image: rabbitmq:4.2
    tmpfs: ["/var/lib/rabbitmq:mode=1777"] # So that a restart forgets a revoked login.
    volumes:
      - {<<: *contest-broker-files, target: /etc/rabbitmq}

  contest-activemq:
    <<: *contest-broker
    profiles: [contest-activemq]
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
    volumes:
      - {<<: *contest-broker-files, target: /etc/activemq}

networks:
  contest:

volumes:
  results:
