package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"umlls/lang/source"
)

// mark is a diagnostic that a comment in an archive expects on its line.
type mark struct {
	line                     int
	severity, code, fragment string
	options                  map[string]string
}

var (
	markStart  = regexp.MustCompile(`\s*(?:<!--|--|//) (error|warning|information)\[([\w-]+)\]`)
	markOption = regexp.MustCompile(` (at|cause|subject)\{([^}]*)\}`)
)

// writeMarked writes a file without its marks, so that they cannot change how it is read.
func (s *sandbox) writeMarked(name, text string) {
	s.marks[name] = nil
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		for _, at := range slices.Backward(markStart.FindAllStringSubmatchIndex(line, -1)) {
			m := mark{line: i + 1, severity: line[at[2]:at[3]], code: line[at[4]:at[5]], options: map[string]string{}}
			rest := strings.TrimSuffix(line[at[1]:], "-->")
			for _, option := range markOption.FindAllStringSubmatch(rest, -1) {
				m.options[option[1]] = option[2]
			}
			m.fragment = strings.TrimSpace(markOption.ReplaceAllString(rest, ""))
			s.marks[name], line = append(s.marks[name], m), line[:at[0]]
		}
		lines[i] = line
	}
	s.write(name, strings.Join(lines, "\n"))
}

// jsonReport is the JSON report as a user's program reads it.
type jsonReport struct {
	Files       []string
	Diagnostics []jsonDiagnostic
	Skipped     []jsonPlace
	Verdicts    []struct{ Subject, Verdict string }
}

type jsonPlace struct {
	File                             string
	Line, Column, EndLine, EndColumn int
}

type jsonDiagnostic struct {
	jsonPlace
	Severity, Code, Message, Subject, Object string
	Cause                                    []string
	Fixes                                    []jsonFix
}

type jsonFix struct {
	Title string
	Edits []jsonEdit
}

type jsonEdit struct {
	jsonPlace
	Text string
}

func (d jsonDiagnostic) String() string {
	return fmt.Sprintf("%s:%d:%d: %s[%s] %s cause{%s}",
		d.File, d.Line, d.Column, d.Severity, d.Code, source.Shorten(d.Message, 400), d.sortedCause())
}

func (d jsonDiagnostic) sortedCause() string {
	return strings.Join(slices.Sorted(slices.Values(d.Cause)), " ")
}

// report runs a command for its JSON report, and holds the exit code to that.
func (s *sandbox) report(arguments ...string) jsonReport {
	s.t.Helper()
	ran := s.run(append(slices.Clip(arguments), "--format", "json")...)
	var report jsonReport
	if err := json.Unmarshal([]byte(ran.stdout), &report); err != nil {
		s.t.Fatalf("%v: %v\n%s", arguments, err, ran.transcript())
	}
	want := exitClean
	if slices.ContainsFunc(report.Diagnostics, func(d jsonDiagnostic) bool { return d.Severity == "error" }) {
		want = exitErrors
	}
	if ran.exit != want {
		s.t.Errorf("%v exits with %d, want %d", arguments, ran.exit, want)
	}
	return report
}

func (s *sandbox) checkMarks(arguments ...string) {
	s.t.Helper()
	report := s.report(arguments...)
	if len(report.Files) == 0 {
		s.t.Errorf("%v read no file", arguments)
	}
	left := report.Diagnostics
	// A file that is passed over is not among those that were read.
	files := slices.Clone(report.Files)
	for _, skipped := range report.Skipped {
		if !slices.Contains(files, skipped.File) {
			files = append(files, skipped.File)
		}
	}
	for _, file := range files {
		for _, m := range s.marks[file] {
			if i := slices.IndexFunc(left, func(d jsonDiagnostic) bool { return d.File == file && s.meets(d, m) }); i >= 0 {
				left = slices.Delete(left, i, i+1)
			} else {
				s.t.Errorf("missing %s:%d: %s[%s] %s %v", file, m.line, m.severity, m.code, m.fragment, m.options)
			}
		}
	}
	for _, d := range left {
		s.t.Errorf("surplus %v", d)
	}
}

func (s *sandbox) meets(d jsonDiagnostic, m mark) bool {
	if d.Line != m.line || d.Severity != m.severity || d.Code != m.code || !strings.Contains(d.Message, m.fragment) {
		return false
	}
	if want, asked := m.options["at"]; asked && s.span(d.jsonPlace).Text() != want {
		return false
	}
	if want, asked := m.options["subject"]; asked && d.Subject != want {
		return false
	}
	want, asked := m.options["cause"]
	return !asked || d.sortedCause() == jsonDiagnostic{Cause: strings.Fields(strings.ReplaceAll(want, ", ", " "))}.sortedCause()
}

func (s *sandbox) span(at jsonPlace) source.Span {
	file := source.NewFile(at.File, s.read(at.File))
	offset := func(line, column int) int {
		text := file.Line(line)
		return text.Start + len(string([]rune(text.Text())[:column-1]))
	}
	return file.Span(offset(at.Line, at.Column), offset(at.EndLine, at.EndColumn))
}

// applyFixes applies the first fix of each diagnostic, as a user of an editor would.
func (s *sandbox) applyFixes(arguments ...string) {
	s.t.Helper()
	var edits []source.Edit
	for _, d := range s.report(arguments...).Diagnostics {
		if len(d.Fixes) > 0 {
			for _, edit := range d.Fixes[0].Edits {
				edits = append(edits, source.Edit{Span: s.span(edit.jsonPlace), Text: edit.Text})
			}
		}
	}
	if len(edits) == 0 {
		s.t.Errorf("%v offers no fix", arguments)
	}
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	for _, edit := range slices.Backward(edits) {
		name := edit.Span.File.Path
		text := s.read(name)
		s.write(name, text[:edit.Span.Start]+edit.Text+text[edit.Span.End:])
		s.marks[name] = nil
	}
}

func TestAMarkIsMetOnlyInEveryPart(t *testing.T) {
	d := jsonDiagnostic{
		jsonPlace: jsonPlace{"a", 1, 1, 1, 2},
		Severity:  "error",
		Code:      "type",
		Message:   "is wrong",
		Subject:   "C::i",
		Cause:     []string{"b.y", "a.x"},
	}
	for comment, want := range map[string]bool{
		"-- error[type] wrong at{x} subject{C::i} cause{a.x, b.y}": true,
		"// error[type]":                true,
		"<!-- error[type] is wrong -->": true,
		"\n-- error[type]":              false,
		"-- warning[type]":              false,
		"-- error[syntax]":              false,
		"-- error[type] right":          false,
		"-- error[type] at{y}":          false,
		"-- error[type] subject{C::j}":  false,
		"-- error[type] cause{a.x}":     false,
	} {
		box := newSandbox(t)
		box.writeMarked("a", "x y "+comment)
		if got := box.meets(d, box.marks["a"][0]); got != want {
			t.Errorf("%q is met: %v, want %v", comment, got, want)
		}
	}
}
