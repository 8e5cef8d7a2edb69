// A STOMP 1.2 client that subscribes to one queue.

package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// ErrRefused means that the broker refused the login or a right.
var ErrRefused = errors.New("the broker refused this mind")

var refusal = regexp.MustCompile(
	`(?i)access.(refused|denied)|not authorized|password is invalid|SecurityException`)

// Broker is where a broker is, and how to log in to it.
type Broker struct {
	Address string
	user    *url.Userinfo
	vhost   string
	beat    time.Duration
	tls     *tls.Config
}

// ParseBroker reads a URL. Its errors never quote it, since it holds a password.
func ParseBroker(text string) (*Broker, error) {
	parts, err := url.Parse(text)
	if err != nil || (parts.Scheme != "stomp" && parts.Scheme != "stomp+ssl") {
		return nil, errors.New("write the broker's URL like stomp://user:password@host:61613")
	}
	broker := &Broker{user: parts.User, vhost: "/", beat: 10 * time.Second}
	if len(parts.Path) > 1 {
		broker.vhost = parts.Path[1:]
	}
	if seconds, _ := strconv.Atoi(parts.Query().Get("heartbeat")); seconds > 0 {
		broker.beat = time.Duration(seconds) * time.Second
	}
	port := "61613"
	if parts.Scheme == "stomp+ssl" {
		port, broker.tls = "61614", &tls.Config{}
		if file := parts.Query().Get("ca"); file != "" {
			pem, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			broker.tls.RootCAs = x509.NewCertPool()
			broker.tls.RootCAs.AppendCertsFromPEM(pem)
		}
		if text := parts.Query().Get("certificate"); text != "" {
			der, _ := base64.RawURLEncoding.DecodeString(text)
			certificate, err := x509.ParseCertificate(der)
			if err != nil {
				return nil, errors.New("the certificate in the broker's URL is damaged or cut short")
			}
			broker.tls.RootCAs = x509.NewCertPool()
			broker.tls.RootCAs.AddCert(certificate)
		}
	}
	if parts.Port() != "" {
		port = parts.Port()
	}
	broker.Address = net.JoinHostPort(parts.Hostname(), port)
	return broker, nil
}

// Frame is one STOMP message.
type Frame struct {
	Command string
	Headers map[string]string
	Body    []byte
}

// Connection is one login to a broker. It sends heart-beats from a goroutine, so that a mind
// may think for long.
type Connection struct {
	socket  net.Conn
	reader  *bufio.Reader
	timeout time.Duration
}

// Connect logs in and subscribes. Go sets TCP_NODELAY by itself.
func (broker *Broker) Connect(queue string) (*Connection, error) {
	connection := &Connection{timeout: 3 * broker.beat}
	dialer := &net.Dialer{Timeout: connection.timeout}
	var err error
	if broker.tls == nil {
		connection.socket, err = dialer.Dial("tcp", broker.Address)
	} else {
		connection.socket, err = tls.DialWithDialer(dialer, "tcp", broker.Address, broker.tls)
	}
	if err != nil {
		return nil, err
	}
	connection.reader = bufio.NewReader(connection)
	beats := fmt.Sprintf("heart-beat:%d,%[1]d", broker.beat.Milliseconds())
	headers := []string{"accept-version:1.2", "host:" + broker.vhost, beats}
	if password, given := broker.user.Password(); given {
		headers = append(headers, "login:"+broker.user.Username(), "passcode:"+password)
	}
	connection.write("CONNECT", nil, headers...)
	if _, err := connection.await("CONNECTED"); err != nil {
		connection.socket.Close()
		return nil, err
	}
	connection.write("SUBSCRIBE", nil, "id:0", "destination:"+queue, "ack:auto")
	go func() {
		for err := error(nil); err == nil; _, err = connection.socket.Write([]byte("\n")) {
			time.Sleep(broker.beat / 2)
		}
	}()
	return connection, nil
}

// Receive waits for the next message. A long one travels in parts, which are joined here.
// One with a part missing is dropped, and will come again.
func (connection *Connection) Receive() (Frame, error) {
	var parts [][]byte
	for {
		frame, err := connection.await("MESSAGE")
		if err != nil || frame.Headers["parts"] == "" {
			return frame, err
		}
		if frame.Headers["part"] == "1" {
			parts = nil
		}
		if frame.Headers["part"] == strconv.Itoa(len(parts)+1) {
			parts = append(parts, frame.Body)
		}
		if frame.Headers["parts"] == strconv.Itoa(len(parts)) {
			frame.Body = bytes.Join(parts, nil)
			return frame, nil
		}
	}
}

// Send sends JSON. If the connection is broken, the next Receive says so.
func (connection *Connection) Send(destination string, body []byte) {
	connection.write("SEND", body, "destination:"+destination, "content-type:application/json",
		"content-length:"+strconv.Itoa(len(body)))
}

// Close lets what was sent reach the broker, and ends the connection.
func (connection *Connection) Close() {
	connection.timeout = time.Second
	connection.write("DISCONNECT", nil, "receipt:bye")
	connection.await("RECEIPT")
	connection.socket.Close()
}

// Read fails if even the broker's heart-beats stop.
func (connection *Connection) Read(buffer []byte) (int, error) {
	connection.socket.SetReadDeadline(time.Now().Add(connection.timeout))
	return connection.socket.Read(buffer)
}

func (connection *Connection) write(command string, body []byte, headers ...string) {
	frame := fmt.Sprintf("%s\n%s\n\n%s\x00", command, strings.Join(headers, "\n"), body)
	if _, err := io.WriteString(connection.socket, frame); err != nil {
		connection.socket.Close()
	}
}

func (connection *Connection) await(command string) (Frame, error) {
	for {
		frame, err := readFrame(connection.reader)
		if err != nil || frame.Command == command {
			return frame, err
		}
		if frame.Command == "ERROR" {
			reason, _, _ := strings.Cut(frame.Headers["message"]+": "+string(frame.Body), "\n")
			if refusal.MatchString(reason) {
				return frame, fmt.Errorf("%w: %s", ErrRefused, reason)
			}
			return frame, errors.New(reason)
		}
	}
}

func readFrame(reader *bufio.Reader) (Frame, error) {
	frame := Frame{Headers: map[string]string{}}
	for {
		line, err := reader.ReadString('\n')
		if err != nil {
			return frame, err
		}
		line = strings.TrimRight(line, "\r\n")
		if frame.Command == "" {
			frame.Command = line // Still empty after a heart-beat.
		} else if line == "" {
			break
		} else if name, value, _ := strings.Cut(line, ":"); frame.Headers[name] == "" {
			frame.Headers[name] = value
		}
	}
	length, _ := strconv.Atoi(frame.Headers["content-length"])
	frame.Body = make([]byte, length)
	if _, err := io.ReadFull(reader, frame.Body); err != nil {
		return frame, err
	}
	rest, err := reader.ReadBytes(0) // The whole body, if no length was given.
	frame.Body = append(frame.Body, bytes.TrimSuffix(rest, []byte{0})...)
	return frame, err
}
