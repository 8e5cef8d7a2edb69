"""ActiveMQ Classic's configuration."""

from collections.abc import Iterable, Sequence
from textwrap import indent
from xml.sax.saxutils import quoteattr

from vbattle_broker.config.settings import (
    MAX_FRAME_BYTES,
    REQUEST_SECONDS,
    TOPIC_BACKLOG,
    Login,
    TlsListener,
)
from vbattle_broker.destinations import Destinations

_REPLY_BACKLOG = 8  # ActiveMQ can limit only the count, and each may be a whole frame.
_NAMES = Destinations(contest=True)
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
    tls: TlsListener | None = None,
    entrants: Sequence[Login] | None = None,
) -> dict[str, str]:
    """The text of each file, by name. `data` is the folder where the broker keeps messages.

    `logins` may do anything. With `entrants` it is a contest's broker.
    """
    users = [_user(each, "services") for each in logins]
    users += [_user(each, _group(each)) for each in entrants or ()]
    plugins = [_nest("simpleAuthenticationPlugin/users", users)]
    policies = [
        "<!-- A stalled subscriber loses its oldest messages, and holds up no publisher. -->",
        _topic_policy(">", TOPIC_BACKLOG, 'topicPrefetch="100"'),
        '<policyEntry queue=">" gcInactiveDestinations="true" inactiveTimeoutBeforeGC="600000"/>',
    ]
    connectors = [_connector("stomp", host, stomp_port)]
    sections = []
    if entrants is not None:
        policies += _contest_policies()
        plugins.append(_authorization(entrants))
        plugins.append(
            f'<timeStampingBrokerPlugin zeroExpirationOverride="{REQUEST_SECONDS * 1000}"/>'
        )
        destinations = [f"<queue physicalName={_queue(each)}/>" for each in entrants]
        destinations += [f"<topic physicalName={_topic(each)}/>" for each in entrants]
        sections.append(_nest("destinations", destinations))
    if tls and tls.keystore:
        connectors.append(_connector("stomp+ssl", tls.host or host, tls.stomp_port))
        context = (
            f'<sslContext keyStore={quoteattr(tls.keystore)} keyStoreType="PKCS12" '
            f"keyStorePassword={quoteattr(logins[0].password)}/>"
        )
        sections.append(_nest("sslContext", [context]))
    sections += [
        _nest("destinationPolicy/policyMap/policyEntries", policies),
        _nest("plugins", plugins),
        _nest("transportConnectors", connectors),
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


def _user(login: Login, group: str) -> str:
    return (
        f"<authenticationUser username={quoteattr(login.name)} "
        f"password={quoteattr(login.password)} groups={quoteattr(group)}/>"
    )


def _connector(scheme: str, host: str, port: int) -> str:
    # Without tcpNoDelay, a body of a few kilobytes waits 40 ms.
    options = f"transport.tcpNoDelay=true&wireFormat.maxFrameSize={MAX_FRAME_BYTES}"
    uri = f"{scheme}://{host}:{port}?{options}"
    return f'<transportConnector name="{scheme}" uri={quoteattr(uri)}/>'


def _topic_policy(topics: str, backlog: int, attributes: str) -> str:
    limit = f'<constantPendingMessageLimitStrategy limit="{backlog}"/>'
    return _nest(
        "policyEntry",
        [_nest("pendingMessageLimitStrategy", [limit])],
        f'topic="{topics}" producerFlowControl="false" {attributes}',
    )


def _contest_policies() -> list[str]:
    return [
        "<!-- An entrant who floods, or never reads, fills only its own share of memory. -->",
        _topic_policy(f"{_NAMES.prefix}.replies.>", _REPLY_BACKLOG, 'memoryLimit="64mb"'),
        f'<policyEntry queue="{_NAMES.prefix}.requests.>" producerFlowControl="false" '
        'memoryLimit="16mb"/>',
    ]


def _authorization(entrants: Sequence[Login]) -> str:
    """No entrant has the right to make a destination, even a temporary one."""
    entries = [f'<authorizationEntry {kind}=">" {_SERVICES}/>' for kind in ("queue", "topic")]
    for entrant in entrants:
        group = quoteattr(_group(entrant))
        entries.append(f"<authorizationEntry queue={_queue(entrant)} read={group}/>")
        entries.append(f"<authorizationEntry topic={_topic(entrant)} write={group}/>")
    temporary = f"<tempDestinationAuthorizationEntry {_SERVICES}/>"
    return _nest(
        "authorizationPlugin/map/authorizationMap",
        [
            _nest("authorizationEntries", entries),
            _nest("tempDestinationAuthorizationEntry", [temporary]),
        ],
    )


def _group(entrant: Login) -> str:
    return f"entrant-{entrant.name}"  # Or an entrant called "services" would be one of them.


def _queue(entrant: Login) -> str:
    return quoteattr(_NAMES.requests(entrant.name).removeprefix("/queue/"))


def _topic(entrant: Login) -> str:
    return quoteattr(_NAMES.replies(entrant.name).removeprefix("/topic/"))
