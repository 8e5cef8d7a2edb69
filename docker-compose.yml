# A tournament, its recorder and a viewer. docs/deployment.md says how to bring your own minds.
#
#   docker compose up                       on RabbitMQ
#   docker compose --profile activemq up    on ActiveMQ
#
# Every service waits for those that it needs, so they start in any order.
# The passwords are no secret, which is why ports open on 127.0.0.1 only.

name: vbattle

x-urls:
  - &broker-url stomp://vbattle:vbattle@broker:61613
  - &database-url postgresql://vbattle:vbattle@postgres:5432/vbattle

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 120s

x-vbattle: &vbattle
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
    profiles: ["", rabbitmq] # The empty one is active when no other is.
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

volumes:
  results:
