"""ActiveMQ Classic's configuration."""

from collections.abc import Sequence
from xml.sax.saxutils import quoteattr

from vbattle_broker.setup.settings import MAX_FRAME_BYTES, TOPIC_BACKLOG, Login


def files(
    logins: Sequence[Login],
    *,
    data: str = "/opt/apache-activemq/data",
    host: str = "0.0.0.0",
    stomp_port: int = 61613,
) -> dict[str, str]:
    """The text of each file, by name. `data` is the folder where the broker keeps messages."""
    users = "\n          ".join(
        f"<authenticationUser username={quoteattr(each.name)} "
        f'password={quoteattr(each.password)} groups="services"/>'
        for each in logins
    )
    # Without tcpNoDelay, a body of a few kilobytes waits 40 ms.
    listener = (
        f"stomp://{host}:{stomp_port}"
        f"?transport.tcpNoDelay=true&wireFormat.maxFrameSize={MAX_FRAME_BYTES}"
    )
    return {
        "activemq.xml": f"""\
<beans xmlns="http://www.springframework.org/schema/beans"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="
    http://www.springframework.org/schema/beans
    http://www.springframework.org/schema/beans/spring-beans.xsd
    http://activemq.apache.org/schema/core
    http://activemq.apache.org/schema/core/activemq-core.xsd">
  <broker xmlns="http://activemq.apache.org/schema/core" dataDirectory={quoteattr(data)}
    useJmx="false" advisorySupport="false" schedulePeriodForDestinationPurge="60000">
    <destinationPolicy>
      <policyMap>
        <policyEntries>
          <!-- A stalled subscriber loses its oldest messages, and holds up no publisher. -->
          <policyEntry topic=">" producerFlowControl="false" topicPrefetch="100">
            <pendingMessageLimitStrategy>
              <constantPendingMessageLimitStrategy limit="{TOPIC_BACKLOG}"/>
            </pendingMessageLimitStrategy>
          </policyEntry>
          <policyEntry queue=">" gcInactiveDestinations="true" inactiveTimeoutBeforeGC="600000"/>
        </policyEntries>
      </policyMap>
    </destinationPolicy>
    <plugins>
      <simpleAuthenticationPlugin>
        <users>
          {users}
        </users>
      </simpleAuthenticationPlugin>
    </plugins>
    <transportConnectors>
      <transportConnector name="stomp" uri={quoteattr(listener)}/>
    </transportConnectors>
  </broker>
</beans>
"""
    }
