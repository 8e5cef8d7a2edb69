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
var connection = flag.String("connection", "", "play in a contest, with the `file` from its organiser")

// player holds what outlasts a connection.
type player struct {
	instance string
	field    *Map
	roles    []Role
	setups   map[int]*Setup
	bouts    map[int]*Bout
	lastRun  string
	lastTurn int
	reply    []byte
	patience int // How many more refusals it will take.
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
	mind := &player{instance: hex.EncodeToString(name), setups: map[int]*Setup{}, bouts: map[int]*Bout{}}
	mind.patience = firstRefusals
	for lastTrouble := ""; ; time.Sleep(time.Second / 2) {
		link, err := broker.Connect(requests)
		if err == nil {
			lastTrouble = ""
			log.Printf("Connected to the broker at %s", broker.Address)
			link.Send(replies, mind.hello())
			err = mind.serve(link)
			link.Close()
		}
		if err == nil {
			return
		}
		if errors.Is(err, ErrRefused) {
			if mind.patience--; mind.patience < 0 {
				log.Fatal("error: ", err)
			}
		}
		if err.Error() != lastTrouble {
			lastTrouble = err.Error()
			log.Printf("Waiting for the broker at %s: %s", broker.Address, err)
		}
	}
}

func (mind *player) hello() []byte {
	return encode(map[string]any{
		"type":      "hello",
		"protocol":  1,
		"instance":  mind.instance,
		"feedback":  "none", // "own" adds `events` to each bout's news.
		"stateless": true,   // Make this false if the mind learns from one battle to the next.
	})
}

// serve answers messages until the tournament is over, or the link breaks.
func (mind *player) serve(link *Link) error {
	for {
		frame, err := link.Receive()
		if err != nil {
			return err
		}
		mind.patience = laterRefusals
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
			link.Send(frame.Headers["reply-to"], mind.hello())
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
			link.Send(frame.Headers["reply-to"], mind.reply)
		case message.Type == "goodbye":
			showErrors(message)
			if !*stay && *connection == "" {
				return nil
			}
		}
	}
}

func (mind *player) play(turn Message) []any {
	showErrors(turn)
	if turn.Map != nil || turn.Run != mind.lastRun {
		mind.field = turn.Map
	}
	if turn.Series != nil {
		mind.bouts, mind.roles = map[int]*Bout{}, turn.Series.Roles
	}
	for _, setup := range turn.Setups {
		mind.setups[setup.ID] = setup
	}
	orders := []any{}
	for _, news := range turn.Bouts {
		if news.Start != nil {
			setup := mind.setups[news.Start.Setup]
			fighters := make([]*Fighter, len(setup.Seats))
			mind.bouts[news.ID] = &Bout{
				Start: *news.Start, Setup: setup, Map: mind.field, Fighters: fighters,
				Options: optionsFor(news.Start, mind.roles),
			}
		}
		bout := mind.bouts[news.ID]
		bout.Tick = news.Tick
		for _, fighter := range news.Fighters {
			bout.Fighters[fighter.ID] = fighter
		}
		for _, request := range news.Requests {
			orders = append(orders, answer(View{bout, request}))
		}
		if news.End != nil {
			delete(mind.bouts, news.ID)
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
	if *connection != "" {
		text, err := os.ReadFile(*connection)
		if err != nil {
			log.Fatal("error: ", err)
		}
		line := regexp.MustCompile(`(?m)^\s*` + name + `=(\S+)`).FindSubmatch(text)
		if line == nil {
			log.Fatalf("error: %s is not a connection file: it has no %s", *connection, name)
		}
		return string(line[1])
	}
	if os.Getenv(name) == "" {
		log.Fatalf("error: %s is not set. To play, run: vbattle run tournament.yaml", name)
	}
	return os.Getenv(name)
}
