// A mind on stompjs, over a WebSocket, for a page or for Node.js. It plays as mind.rb does.

function order({ unit, legal }) {
  if (unit) return null;
  const verb = Object.keys(legal).sort().find((each) => Number.isInteger(legal[each][0]));
  return verb ? { verb, target: legal[verb][0] } : "wait";
}

export function play(Client, { VBATTLE_BROKER, VBATTLE_REQUESTS, VBATTLE_REPLIES }) {
  const url = new URL(VBATTLE_BROKER.replace("stomp:", "ws:"));
  const connectHeaders = { login: url.username, passcode: url.password };
  const client = new Client({ brokerURL: `ws://${url.host}/ws`, connectHeaders });
  const instance = crypto.randomUUID();
  const hello = { type: "hello", protocol: 1, instance };
  const send = (destination, data) => client.publish({ destination, body: JSON.stringify(data) });
  let bytes = [];

  function receive({ headers, binaryBody }) {
    bytes = [...((headers.part ?? "1") === "1" ? [] : bytes), ...binaryBody];
    if (headers.part !== headers.parts) return;
    const { type, run, turn, bouts, ...rest } = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes)));
    if (type === "call") send(headers["reply-to"], hello);
    if (rest.instance !== instance) return;
    if (type === "goodbye") client.deactivate();
    if (type !== "turn") return;
    const orders = bouts.flatMap((bout) => bout.requests).map(order);
    send(headers["reply-to"], { type: "reply", instance, run, turn, orders });
  }

  client.onConnect = () => {
    client.subscribe(VBATTLE_REQUESTS, receive);
    send(VBATTLE_REPLIES, hello);
  };
  client.activate();
}
