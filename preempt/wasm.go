//go:build js

package preempt

import (
	"runtime"
	"syscall/js"
	"time"
)

const (
	// turn is how long a goroutine may compute before the others and the browser get the thread.
	turn = 10 * time.Millisecond
	// stretch is how many levels of a recursion surely fit on the browser's stack.
	stretch = 128
)

// These need no lock, since a goroutine runs until it blocks.
var (
	turnBegan time.Time
	// gate holds the goroutines that have had their turn, and is nil if there are none.
	gate chan struct{}
	// doorbell posts to the worker's own queue of events, without the 4 ms that a browser adds to a timer.
	doorbell = js.Global().Get("MessageChannel").New()
)

func init() {
	doorbell.Get("port1").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		close(gate)
		gate = nil
		return nil
	}))
}

// giveWay waits for the next turn, if this one is over.
//
// The browser delivers events only while all goroutines are blocked. Two that merely yielded or slept would
// take turns for ever, so each waits for an event.
func giveWay() {
	if time.Since(turnBegan) < turn {
		return
	}
	if gate == nil {
		gate = make(chan struct{})
		doorbell.Get("port2").Call("postMessage", nil)
	}
	<-gate
	turnBegan = time.Now()
}

// Descend is called at each level of a recursion that can go thousands deep.
//
// Each Go call also takes room on the browser's stack, which is small and cannot grow. A switch of goroutines empties that.
func Descend(depth int) {
	if depth%stretch == 0 {
		runtime.Gosched()
	}
}
