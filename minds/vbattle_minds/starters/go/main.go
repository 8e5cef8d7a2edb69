// Speaks vBattle's protocol, and asks mind.go for each decision.

package main

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime/debug"
	"time"
)

// A broker that is still starting may refuse a good login, so one that has worked is tried longer.
const firstRefusals, laterRefusals = 10, 120

var stay = flag.Bool("stay", false, "wait for the next tournament, instead of exiting")
var connectionFile = flag.String("connection", "", "play in the seat that this `file` names, as in a contest")

// session is the mind's state, which outlasts any one connection.
type session struct {
	instance     string
	hexMap       *Map
	roles        []Role
	setups       map[int]*Setup
	bouts        map[int]*Bout
	lastRun      string
	lastTurn     int
	reply        []byte
	refusalsLeft int
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	broker, err := ParseBroker(setting("VBATTLE_BROKER"))
	if err != nil {
		log.Fatal("error: ", err)
	}
	requests, replies := setting("VBATTLE_REQUESTS"), setting("VBATTLE_REPLIES")
	name := make([]byte, 8)
	rand.Read(name)
	mind := &session{instance: hex.EncodeToString(name), setups: map[int]*Setup{}, bouts: map[int]*Bout{}}
	mind.refusalsLeft = firstRefusals
	for lastError := ""; ; time.Sleep(time.Second / 2) {
		connection, err := broker.Connect(requests)
		if err == nil {
			lastError = ""
			log.Printf("Connected to the broker at %s", broker.Address)
			connection.Send(replies, mind.hello())
			err = mind.serve(connection)
			connection.Close()
		}
		if err == nil {
			return
		}
		if errors.Is(err, ErrRefused) {
			if mind.refusalsLeft--; mind.refusalsLeft < 0 {
				log.Fatal("error: ", err)
			}
		}
		if err.Error() != lastError {
			lastError = err.Error()
			log.Printf("Waiting for the broker at %s: %s", broker.Address, err)
		}
	}
}

func (mind *session) hello() []byte {
	return encode(map[string]any{
		"type":      "hello",
		"protocol":  1,
		"instance":  mind.instance,
		"feedback":  "none", // "own" adds `events` to each bout's update.
		"stateless": true,   // Make this false if the mind learns from one battle to the next.
	})
}

// serve answers messages until the tournament is over, or the connection breaks.
func (mind *session) serve(connection *Connection) error {
	for {
		frame, err := connection.Receive()
		if err != nil {
			return err
		}
		mind.refusalsLeft = laterRefusals
		var message Message
		// A message of an unknown type need not fit.
		if err := json.Unmarshal(frame.Body, &message); err != nil && message.Type == "turn" {
			log.Fatal("error: a turn does not fit protocol.go: ", err)
		}
		switch {
		case message.Type == "call":
			if message.Problem != "" {
				log.Print(message.Problem)
			}
			connection.Send(frame.Headers["reply-to"], mind.hello())
		case message.Instance != mind.instance: // It was left in the queue for an earlier process.
		case message.Type == "turn":
			if message.Run != mind.lastRun || message.Turn != mind.lastTurn {
				orders := mind.play(message)
				mind.reply = encode(map[string]any{
					"type": "reply", "instance": message.Instance, "run": message.Run,
					"turn": message.Turn, "orders": orders,
				})
				mind.lastRun, mind.lastTurn = message.Run, message.Turn
			}
			connection.Send(frame.Headers["reply-to"], mind.reply)
		case message.Type == "goodbye":
			showErrors(message)
			if !*stay && *connectionFile == "" {
				return nil
			}
		}
	}
}

func (mind *session) play(turn Message) []any {
	showErrors(turn)
	if turn.Map != nil || turn.Run != mind.lastRun {
		mind.hexMap = turn.Map
	}
	if turn.Series != nil {
		mind.bouts, mind.roles = map[int]*Bout{}, turn.Series.Roles
	}
	for _, setup := range turn.Setups {
		mind.setups[setup.ID] = setup
	}
	orders := []any{}
	for _, update := range turn.Bouts {
		if update.Start != nil {
			setup, options := mind.setups[update.Start.Setup], optionsFor(update.Start, mind.roles)
			mind.bouts[update.ID] = newBout(*update.Start, setup, mind.hexMap, options)
		}
		bout := mind.bouts[update.ID]
		bout.apply(update)
		for _, request := range update.Requests {
			orders = append(orders, answer(View{bout, request}))
		}
		if update.End != nil {
			delete(mind.bouts, update.ID)
		}
	}
	return orders
}

func optionsFor(start *Start, roles []Role) map[string]any {
	options := map[string]any{}
	for _, role := range roles {
		if _, plays := start.Seeds[role.Path]; plays && role.Faction == start.Faction {
			for name, value := range role.Options {
				options[name] = value
			}
		}
	}
	return options
}

func answer(view View) (order any) {
	defer func() {
		if failure := recover(); failure != nil { // The engine counts it, and shows it.
			order = map[string]string{"error": fmt.Sprintf("%v\n%s", failure, debug.Stack())}
		}
	}()
	if view.Unit {
		return Command(view)
	}
	return Decide(view)
}

func showErrors(message Message) {
	for _, each := range message.Errors {
		log.Printf("turn %d: %s: %s", each.Turn, each.Kind, each.Message)
	}
}

func encode(message any) []byte {
	body, err := json.Marshal(message)
	if err != nil {
		log.Fatal("error: ", err)
	}
	return body
}

func setting(name string) string {
	if *connectionFile != "" {
		text, err := os.ReadFile(*connectionFile)
		if err != nil {
			log.Fatal("error: ", err)
		}
		line := regexp.MustCompile(`(?m)^\s*` + name + `=(\S+)`).FindSubmatch(text)
		if line == nil {
			log.Fatalf("error: %s is not a connection file: it has no %s", *connectionFile, name)
		}
		return string(line[1])
	}
	if os.Getenv(name) == "" {
		log.Fatalf("error: %s is not set. To play, run: vbattle run tournament.yaml", name)
	}
	return os.Getenv(name)
}
