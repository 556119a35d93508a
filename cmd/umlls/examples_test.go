package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheRegattaIsConsistentOnceACrewCanHaveEight(t *testing.T) {
	text, err := os.ReadFile("../../examples/regatta/regatta.use")
	must(t, err)
	box := newSandbox(t)
	mended := strings.Replace(string(text), "Rower[1..4]", "Rower[1..8]", 1)
	must(t, os.WriteFile(filepath.Join(box.folder, "regatta.use"), []byte(mended), 0o644))
	if got := box.run("check").transcript(); !strings.HasPrefix(got,
		"consistency of Regatta: its constraints can be met (consistent, proved)\nno problems") {
		t.Errorf("got:\n%s", got)
	}
}
