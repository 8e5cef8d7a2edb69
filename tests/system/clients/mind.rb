# A mind on Ruby's stomp gem. It attacks with the first verb that has a target, as mind.mjs does.
require "json"
require "securerandom"
require "stomp"
require "uri"

url = URI(ENV["VBATTLE_BROKER"])
host = { login: url.user, passcode: url.password, host: url.host, port: url.port }
headers = { "accept-version" => "1.2", "host" => "/" }
broker = Stomp::Connection.new(hosts: [host], connect_headers: headers, reliable: false)
instance = SecureRandom.hex(8)
hello = { type: "hello", protocol: 1, instance: instance }.to_json
broker.subscribe(ENV["VBATTLE_REQUESTS"], id: "0", ack: "client-individual")
broker.publish(ENV["VBATTLE_REPLIES"], hello)

def order(request)
  return nil if request["unit"]

  verb, targets = request["legal"].sort.find { |_, each| each.first.is_a?(Integer) }
  verb ? { verb: verb, target: targets.first } : "wait"
end

body = ""
while (frame = broker.receive)
  broker.ack(frame.headers["ack"])
  body = frame.headers.fetch("part", "1") == "1" ? frame.body.b : body + frame.body.b
  next if frame.headers["part"] != frame.headers["parts"]

  message = JSON.parse(body)
  if message["type"] == "call"
    broker.publish(frame.headers["reply-to"], hello)
  elsif message["instance"] != instance
    next
  elsif message["type"] == "turn"
    orders = message["bouts"].flat_map { |bout| bout["requests"] }.map { |request| order(request) }
    reply = message.slice("instance", "run", "turn").merge(type: "reply", orders: orders)
    broker.publish(frame.headers["reply-to"], reply.to_json)
  elsif message["type"] == "goodbye"
    break
  end
end
broker.disconnect
