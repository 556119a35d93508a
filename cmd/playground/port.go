//go:build js

package main

import (
	"bytes"
	"fmt"
	"syscall/js"
)

// header is what the protocol's streams put before each message. A port carries whole messages, and needs none.
const header = "Content-Length: %d\r\n\r\n"

// inbox reads the messages of a port as a stream. It needs no lock, since a goroutine runs until it blocks.
type inbox struct {
	unread  bytes.Buffer
	arrived chan struct{}
}

func newInbox(port js.Value) *inbox {
	in := &inbox{arrived: make(chan struct{}, 1)}
	// A handler of events must not block.
	port.Set("onmessage", js.FuncOf(func(_ js.Value, event []js.Value) any {
		message := event[0].Get("data").String()
		fmt.Fprintf(&in.unread, header+"%s", len(message), message)
		select {
		case in.arrived <- struct{}{}:
		default:
		}
		return nil
	}))
	return in
}

func (in *inbox) Read(into []byte) (int, error) {
	for in.unread.Len() == 0 {
		<-in.arrived
	}
	return in.unread.Read(into)
}

// outbox posts each message of a stream to a port.
type outbox struct {
	port   js.Value
	unsent []byte
}

func (out *outbox) Write(data []byte) (int, error) {
	out.unsent = append(out.unsent, data...)
	for {
		head, body, hasHead := bytes.Cut(out.unsent, []byte("\r\n\r\n"))
		if !hasHead {
			return len(data), nil
		}
		var length int
		if _, err := fmt.Sscanf(string(head), "Content-Length: %d", &length); err != nil {
			return 0, fmt.Errorf("reading the header %q: %w", head, err)
		}
		if len(body) < length {
			return len(data), nil
		}
		out.port.Call("postMessage", string(body[:length]))
		out.unsent = body[length:]
	}
}
