package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const misspelt = "model Café -- crème\r\nclass Cup\r\nattributes\r\n\tml : Intger /* size */\r\nend"

func TestFixChangesNothingButTheSlip(t *testing.T) {
	for _, before := range []string{misspelt, "\ufeff" + misspelt} {
		box := newSandbox(t)
		box.write("my cups.use", before)
		path := filepath.Join(box.folder, "my cups.use")
		must(t, os.Chmod(path, 0o640))
		if diff := box.run("fix"); diff.exit != 1 || !strings.Contains(diff.stdout, "+\tml : Integer") || box.read("my cups.use") != before {
			t.Errorf("without --write:\n%s", diff.transcript())
		}
		if run := box.run("fix", "--write"); run.exit != 0 {
			t.Error(run.transcript())
		}
		if got, want := box.read("my cups.use"), strings.Replace(before, "Intger", "Integer", 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		info, err := os.Stat(path)
		must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o640 {
			t.Errorf("the permissions became %v", info.Mode())
		}
	}
}

func TestFixLeavesAloneWhatItCouldNotWriteBack(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(misspelt)
	must(t, err)
	for _, c := range []struct {
		name, text string
		mode       os.FileMode
	}{
		{"UTF-16", wide, 0o644},
		{"Latin-1", strings.Replace(misspelt, "è", "\xe8", 1), 0o644},
		{"read-only", misspelt, 0o444},
	} {
		box := newSandbox(t)
		box.write("cups.use", c.text)
		must(t, os.Chmod(filepath.Join(box.folder, "cups.use"), c.mode))
		if run := box.run("fix", "--write"); run.exit != 1 ||
			!strings.Contains(run.stderr, "cups.use is left alone") || box.read("cups.use") != c.text {
			t.Errorf("%s:\n%s", c.name, run.transcript())
		}
	}
}
