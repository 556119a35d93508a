package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "write the actual output into the archives")

// TestArchives runs the cases that testdata/README.md describes.
func TestArchives(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			if runArchive(t, archive) {
				must(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
		})
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runArchive performs the sections in order, and reports whether -update changed one.
func runArchive(t *testing.T, archive *txtar.Archive) (updated bool) {
	t.Helper()
	box, asserted := newSandbox(t), false
	for i := range archive.Files {
		section := &archive.Files[i]
		golden := func(got string) {
			asserted = true
			if diff := cmp.Diff(string(section.Data), got); diff != "" && *update {
				section.Data, updated = []byte(got), true
			} else if diff != "" {
				t.Errorf("%s (-want +got):\n%s", section.Name, diff)
			}
		}
		switch verb, rest, _ := strings.Cut(section.Name, " "); verb {
		case "$":
			golden(box.run(words(rest)...).transcript())
		case "stdin":
			box.input = string(section.Data)
		case "marks":
			asserted = true
			box.checkMarks(words(rest)...)
		case "apply":
			box.applyFixes(words(rest)...)
		case "remedies":
			golden(box.remedies(words(rest)...))
		case "want":
			golden(box.read(rest))
		default:
			box.writeMarked(section.Name, string(section.Data))
		}
	}
	if !asserted {
		t.Error("the archive asserts nothing")
	}
	return updated
}

var word = regexp.MustCompile(`"[^"]*"|\S+`)

// words splits a command line. Only double quotes group, since OCL needs the single ones.
func words(line string) []string {
	found := word.FindAllString(line, -1)
	for i := range found {
		found[i] = strings.Trim(found[i], `"`)
	}
	return found
}

// sandbox is an empty folder in which to run commands.
type sandbox struct {
	t      *testing.T
	folder string
	marks  map[string][]mark // by file
	input  string            // what the next command reads
}

func newSandbox(t *testing.T) *sandbox {
	return &sandbox{t: t, folder: t.TempDir(), marks: map[string][]mark{}}
}

func (s *sandbox) write(name, text string) {
	path := filepath.Join(s.folder, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func (s *sandbox) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.folder, name))
	must(s.t, err)
	return string(data)
}

type commandRun struct {
	stdout, stderr string
	exit           int
}

func (s *sandbox) run(arguments ...string) commandRun {
	var stdout, stderr strings.Builder
	in := strings.NewReader(s.input)
	s.input = ""
	// With so long a time-out, no answer depends on the speed of the machine.
	exit := console{timeout: time.Hour, folder: s.folder, in: in, out: &stdout, err: &stderr}.run(s.t.Context(), arguments)
	return commandRun{stdout.String(), stderr.String(), exit}
}

func (r commandRun) transcript() string {
	// A line such as a diff's `-- x --` would otherwise start a section.
	text := regexp.MustCompile(`(?m)^-- .* --$`).ReplaceAllString(r.stdout, " $0")
	if r.stderr != "" {
		text += "[stderr]\n" + r.stderr
	}
	if r.exit != exitClean {
		text += fmt.Sprintf("[exit %d]\n", r.exit)
	}
	return text
}
