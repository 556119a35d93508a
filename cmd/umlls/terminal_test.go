package main

import (
	"strings"
	"testing"
	"time"
)

// onTerminal runs a command as if both of its outputs were a terminal with colours.
func (s *sandbox) onTerminal(arguments ...string) string {
	var screen strings.Builder
	c := console{timeout: time.Hour, folder: s.folder, in: strings.NewReader(""), out: &screen, err: &screen, terminal: true, colour: true}
	c.run(s.t.Context(), arguments)
	return screen.String()
}

func TestNoFileSteersTheTerminal(t *testing.T) {
	const clearScreen = "\x1b[2J"
	box := newSandbox(t)
	box.write("m.use", "model   M\nclass Sign attributes text : String end\nconstraints context Sign inv odd: text = '"+clearScreen+"'\n")
	box.write("m.soil", "!new Sign('s')\n!s.text   :=   '"+clearScreen+"\u009b'\n")
	for _, command := range [][]string{
		{"eval", "-e", "s.text"}, {"eval", "--format", "json", "-e", "s.text"}, {"check"}, {"check", "--format", "json"},
		{"fmt"}, {"find", "m.use"}, {"diagram", "--show", "state"}, {"check", "--" + clearScreen},
	} {
		if screen := box.onTerminal(command...); strings.Contains(screen, clearScreen) || strings.ContainsRune(screen, '\u009b') {
			t.Errorf("%q wrote %q", command, screen)
		}
	}
	if screen := box.onTerminal("eval", "-e", "s.text"); screen != `'\u001b[2J\u009b' : String`+"\n" {
		t.Errorf("eval wrote %q", screen)
	}
	if screen := box.onTerminal("check"); !strings.Contains(screen, "\x1b[1m") {
		t.Errorf("the report has lost its colours: %q", screen)
	}
	if diff := box.run("fmt").stdout; !strings.Contains(diff, clearScreen) {
		t.Errorf("a diff for a program is not exact: %q", diff)
	}
}
