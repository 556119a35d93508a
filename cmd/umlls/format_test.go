package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	untidy = "model Café -- crème\r\nclass Cup\r\nattributes\r\n\tml:Integer\r\nend"
	tidy   = "model Café -- crème\r\nclass Cup\r\nattributes\r\n  ml : Integer\r\nend\r\n"
)

func TestTheExamplesAreFormatted(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	must(t, err)
	if run := newSandbox(t).run("fmt", examples); run != (commandRun{}) {
		t.Errorf("run `umlls fmt --write examples`:\n%s", run.transcript())
	}
}

func TestFormatReadsStandardInput(t *testing.T) {
	for _, c := range []struct {
		input, flags string
		want         commandRun
	}{
		{"\ufeff" + untidy, "", commandRun{stdout: "\ufeff" + tidy}},
		{tidy, "", commandRun{stdout: tidy}},
		{tidy, "--check", commandRun{}},
		{untidy, "--check", commandRun{stdout: "cups.use\n", exit: exitErrors}},
		{"model", "", commandRun{stderr: "cups.use:1:6: left alone: expected a name after `model`\n", exit: exitErrors}},
		{"model \xe8", "", commandRun{stderr: "umlls: cups.use is left alone, because it is not valid UTF-8\n", exit: exitErrors}},
	} {
		var stdout, stderr strings.Builder
		exit := console{folder: t.TempDir(), in: strings.NewReader(c.input), out: &stdout,
			err: &stderr}.run(t.Context(), words("fmt --stdin cups.use "+c.flags))
		if got := (commandRun{stdout.String(), stderr.String(), exit}); got != c.want {
			t.Errorf("%q gave %+v, want %+v", c.input, got, c.want)
		}
	}
}

func TestFormatLeavesAloneWhatItCouldNotWriteBack(t *testing.T) {
	box := newSandbox(t)
	texts := map[string]string{"latin.use": strings.Replace(untidy, "è", "\xe8", 1), "locked.use": untidy}
	for name, text := range texts {
		box.write(name, text)
	}
	must(t, os.Chmod(filepath.Join(box.folder, "locked.use"), 0o444))
	box.write("my cups.use", "\ufeff"+untidy)
	run := box.run("fmt", "--write")
	for name, text := range texts {
		if run.exit != exitErrors || !strings.Contains(run.stderr, name+" is left alone") || box.read(name) != text {
			t.Errorf("%s:\n%s", name, run.transcript())
		}
	}
	if got := box.read("my cups.use"); got != "\ufeff"+tidy {
		t.Errorf("got %q", got)
	}
}
