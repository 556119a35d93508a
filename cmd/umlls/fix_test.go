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

// onlyWarned has a preferred fix, and no error that would set the exit code.
const onlyWarned = "model Cafe\nclass Cup attributes ml : Integer\noperations sip() begin self.ml := self.ml - 1 end\nend -- cr\xe8me\n" +
	"constraints context Cup inv wet: ml >= 0\n"

func TestFixLeavesAloneWhatItCouldNotWriteBack(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(misspelt)
	must(t, err)
	for _, c := range []struct {
		why, text string
		mode      os.FileMode
	}{
		{"is saved as UTF-16", wide, 0o644},
		{"is not valid UTF-8 in line 1", strings.Replace(misspelt, "è", "\xe8", 1), 0o644},
		{"is read-only", misspelt, 0o444},
		{"is not valid UTF-8 in line 4", onlyWarned, 0o644},
	} {
		box := newSandbox(t)
		box.write("cups.use", c.text)
		must(t, os.Chmod(filepath.Join(box.folder, "cups.use"), c.mode))
		if run := box.run("fix", "--write"); run.exit != 1 ||
			!strings.Contains(run.stderr, "cups.use is left alone, because it "+c.why) || box.read("cups.use") != c.text {
			t.Errorf("%s:\n%s", c.why, run.transcript())
		}
	}
}
