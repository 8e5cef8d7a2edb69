"""ActiveMQ Classic's configuration."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import indent
from xml.sax.saxutils import quoteattr

from vbattle_broker.config.settings import (
    MAX_FRAME_BYTES,
    REQUEST_SECONDS,
    TOPIC_BACKLOG,
    Login,
    seat_user,
)
from vbattle_broker.destinations import Destinations

_REPLY_BACKLOG = 8  # ActiveMQ can limit only the count, and each may be a whole frame.
_NAMES = Destinations(seats=True)
_SERVICES = 'read="services" write="services" admin="services"'

_BEANS = """\
xmlns="http://www.springframework.org/schema/beans"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="
    http://www.springframework.org/schema/beans
    http://www.springframework.org/schema/beans/spring-beans.xsd
    http://activemq.apache.org/schema/core
    http://activemq.apache.org/schema/core/activemq-core.xsd\""""


def files(
    logins: Sequence[Login],
    *,
    data: str = "/opt/apache-activemq/data",
    host: str = "0.0.0.0",
    stomp_port: int = 61613,
    seats: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The text of each file, by name. `data` is the folder where the broker keeps messages.

    `logins` may do anything. `seats` gives the password of each seat, which reaches only its own
    two destinations.
    """
    users = [_user(each.name, each.password, "services") for each in logins]
    users += [_user(seat_user(seat), word, _group(seat)) for seat, word in (seats or {}).items()]
    lifetime_ms = 0 if seats is None else REQUEST_SECONDS * 1000
    plugins = [
        _nest("simpleAuthenticationPlugin/users", users),
        "<!-- A message's lifetime counts from its arrival, whatever the sender's clock says. -->",
        f'<timeStampingBrokerPlugin zeroExpirationOverride="{lifetime_ms}"/>',
    ]
    policies = [
        "<!-- A stalled subscriber loses its oldest messages, and holds up no publisher. -->",
        _topic_policy(">", TOPIC_BACKLOG, 'topicPrefetch="100"'),
        '<policyEntry queue=">" gcInactiveDestinations="true" inactiveTimeoutBeforeGC="600000"/>',
    ]
    sections = []
    if seats is not None:
        policies += _seat_policies()
        plugins.append(_authorization(seats))
    if seats:
        destinations = [f"<queue physicalName={_queue(each)}/>" for each in seats]
        destinations += [f"<topic physicalName={_topic(each)}/>" for each in seats]
        sections.append(_nest("destinations", destinations))
    sections += [
        _nest("destinationPolicy/policyMap/policyEntries", policies),
        _nest("plugins", plugins),
        _nest("transportConnectors", [_connector(host, stomp_port)]),
    ]
    broker = (
        f'xmlns="http://activemq.apache.org/schema/core" dataDirectory={quoteattr(data)}\n'
        '  useJmx="false" advisorySupport="false" schedulePeriodForDestinationPurge="60000"'
    )
    return {"activemq.xml": _nest("beans", [_nest("broker", sections, broker)], _BEANS) + "\n"}


def _nest(path: str, children: Iterable[str], attributes: str = "") -> str:
    """The children inside each element of a path. The innermost gets the attributes."""
    text = "\n".join(children)
    for tag in reversed(path.split("/")):
        text = f"<{tag}{attributes and ' '}{attributes}>\n{indent(text, '  ')}\n</{tag}>"
        attributes = ""
    return text


def _user(name: str, password: str, group: str) -> str:
    return (
        f"<authenticationUser username={quoteattr(name)} "
        f"password={quoteattr(password)} groups={quoteattr(group)}/>"
    )


def _connector(host: str, port: int) -> str:
    options = [
        "transport.tcpNoDelay=true",  # Or a body of a few kilobytes waits 40 ms.
        "transport.hbGracePeriodMultiplier=2",  # Or a client that beats just on time is dropped.
        f"wireFormat.maxFrameSize={MAX_FRAME_BYTES}",
    ]
    uri = f"stomp://{host}:{port}?{'&'.join(options)}"
    return f'<transportConnector name="stomp" uri={quoteattr(uri)}/>'


def _topic_policy(topics: str, backlog: int, attributes: str) -> str:
    limit = f'<constantPendingMessageLimitStrategy limit="{backlog}"/>'
    return _nest(
        "policyEntry",
        [_nest("pendingMessageLimitStrategy", [limit])],
        f'topic="{topics}" producerFlowControl="false" {attributes}',
    )


def _seat_policies() -> list[str]:
    return [
        "<!-- A seat that floods, or never reads, fills only its own share of memory. -->",
        _topic_policy(f"{_NAMES.prefix}.replies.>", _REPLY_BACKLOG, 'memoryLimit="64mb"'),
        f'<policyEntry queue="{_NAMES.prefix}.requests.>" producerFlowControl="false" '
        'memoryLimit="16mb"/>',
    ]


def _authorization(seats: Iterable[str]) -> str:
    """No seat has the right to make a destination, even a temporary one."""
    entries = [f'<authorizationEntry {kind}=">" {_SERVICES}/>' for kind in ("queue", "topic")]
    for seat in seats:
        group = quoteattr(_group(seat))
        entries.append(f"<authorizationEntry queue={_queue(seat)} read={group}/>")
        entries.append(f"<authorizationEntry topic={_topic(seat)} write={group}/>")
    temporary = f"<tempDestinationAuthorizationEntry {_SERVICES}/>"
    return _nest(
        "authorizationPlugin/map/authorizationMap",
        [
            _nest("authorizationEntries", entries),
            _nest("tempDestinationAuthorizationEntry", [temporary]),
        ],
    )


def _group(seat: str) -> str:
    return f"seat-{seat_user(seat)}"  # Or a seat called "services" would be one of them.


def _queue(seat: str) -> str:
    return quoteattr(_NAMES.requests(seat).removeprefix("/queue/"))


def _topic(seat: str) -> str:
    return quoteattr(_NAMES.replies(seat).removeprefix("/topic/"))
