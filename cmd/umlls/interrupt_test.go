package main

import (
	"context"
	"strings"
	"testing"
)

// interrupter is an output that has the user press Ctrl-C as soon as anything shows.
type interrupter struct{ press context.CancelFunc }

func (i interrupter) Write(text []byte) (int, error) {
	i.press()
	return len(text), nil
}

func TestAnInterruptedAlfRunSaysWhereItWas(t *testing.T) {
	box := newSandbox(t)
	box.write("Spin.alf", `package Spin {
  activity Turn() { while (true) { } }
  activity Main() { WriteLine("off"); Turn(); }
}`)
	ctx, press := context.WithCancel(t.Context())
	defer press()
	var stderr strings.Builder
	c := console{folder: box.folder, in: strings.NewReader(""), out: interrupter{press}, err: &stderr, terminal: true}
	exit := c.run(ctx, []string{"run", "Spin.alf"})
	for _, want := range []string{"Spin.alf:2:", "because it is interrupted", "Spin.alf:3:39: inside Turn()"} {
		if exit != exitErrors || !strings.Contains(stderr.String(), want) {
			t.Errorf("exit %d, and stderr lacks %q:\n%s", exit, want, stderr.String())
		}
	}
}
