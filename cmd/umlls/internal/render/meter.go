package render

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
)

// Meter keeps one line of a terminal up to date with what a long run is doing. A nil Meter shows nothing.
type Meter struct {
	terminal io.Writer

	lock  sync.Mutex // guards what follows, and the terminal
	task  string
	shown bool
	over  bool
}

const (
	// A run that ends within the first tick shows nothing.
	tick = time.Second
	// A line that wrapped could not be wiped.
	maxTaskWidth = 50
	wipeLine     = "\r\x1b[K"
)

// NewMeter makes a meter that shows nothing until it is started.
func NewMeter(terminal io.Writer) *Meter { return &Meter{terminal: terminal, task: "Checking"} }

// Start has the line appear after a while, and count the seconds.
func (m *Meter) Start() {
	if m == nil {
		return
	}
	go func() {
		start := time.Now()
		for now := range time.Tick(tick) {
			if !m.show(now.Sub(start)) {
				return
			}
		}
	}()
}

// Report hears what the solver turns to.
func (m *Meter) Report(subject string, done, total int) {
	if m == nil {
		return
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	m.task = "Solving " + runewidth.Truncate(Printable(subject), maxTaskWidth-len("Solving , 1000 of 1000"), "…")
	if total > 1 {
		m.task += fmt.Sprintf(", %d of %d", done+1, total)
	}
}

func (m *Meter) show(elapsed time.Duration) (goesOn bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if !m.over {
		m.shown = true
		_, _ = fmt.Fprintf(m.terminal, "%s%s (%s)", wipeLine, m.task, elapsed.Round(time.Second))
	}
	return !m.over
}

// Stop wipes the line for good.
func (m *Meter) Stop() {
	if m == nil {
		return
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.shown {
		_, _ = io.WriteString(m.terminal, wipeLine)
	}
	m.shown, m.over = false, true
}

// Before gives a writer that stops the meter first, so that the two never share a line.
func (m *Meter) Before(w io.Writer) io.Writer {
	if m == nil {
		return w
	}
	return stopping{m, w}
}

type stopping struct {
	meter *Meter
	io.Writer
}

func (s stopping) Write(data []byte) (int, error) {
	s.meter.Stop()
	return s.Writer.Write(data)
}
