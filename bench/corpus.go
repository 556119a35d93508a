package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// corpusTimeout is the time that each verdict on a corpus may take.
const corpusTimeout = "5s"

// verdict is one of those in a report.
type verdict struct {
	Kind, Verdict, Basis, File string
}

// share counts the verdicts of one kind, in the files with one extension.
type share struct {
	title, kind, extension string
	proved, all            int
}

// proved tells how many of the verdicts on a corpus are proved. It checks each USE model under `use` alone,
// and each folder in `atl` and `henshin` as a project.
func (b *bench) proved() (rows []row, err error) {
	if b.corpus == "" {
		return nil, nil
	}
	cases, err := corpusCases(b.corpus)
	if err != nil {
		return nil, err
	}
	shares := []*share{
		{title: "Consistency of the valid USE models", kind: "consistency", extension: ".use"},
		{title: "Their operations", kind: "executability", extension: ".use"},
		{title: "ATL rules", kind: "executability", extension: ".atl"},
		{title: "Henshin rules", kind: "executability", extension: ".henshin"},
	}
	spent := map[*share]time.Duration{}
	for _, path := range cases {
		took, err := b.clock(1, b.program, "check", "--format", "json", "--timeout", corpusTimeout, path)
		var answer report
		if err = errors.Join(err, json.Unmarshal(took.output, &answer)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		// With -keep, the reasons for what is not proved can be read there.
		inner, _ := strings.CutPrefix(path, filepath.Clean(b.corpus))
		if _, err := b.write("reports", map[string]string{inner + ".json": string(took.output)}); err != nil {
			return nil, err
		}
		isUSE := filepath.Ext(path) == ".use"
		if isUSE && answer.hasFaultyText() {
			continue
		}
		for _, s := range shares {
			// A USE model that is the metamodel of some rules does not count.
			if isUSE == (s.extension == ".use") && s.count(answer.Verdicts) {
				spent[s] += took.Duration
			}
		}
	}
	for _, s := range shares {
		if s.all > 0 {
			work := fmt.Sprintf("%s: %d of %d proved", s.title, s.proved, s.all)
			rows = append(rows, row{work: work, time: milliseconds(spent[s]), ratio: fmt.Sprintf("%d%%", 100*s.proved/s.all)})
		}
	}
	return rows, nil
}

// count adds the verdicts that belong to a share, and reports whether there are any.
func (s *share) count(verdicts []verdict) bool {
	before := s.all
	for _, v := range verdicts {
		if v.Kind != s.kind || filepath.Ext(v.File) != s.extension {
			continue
		}
		s.all++
		if v.Basis == "proof" && v.Verdict != "unknown" {
			s.proved++
		}
	}
	return s.all > before
}

// hasFaultyText reports whether there is an error other than those that a verdict brings.
func (r report) hasFaultyText() bool {
	for _, d := range r.Diagnostics {
		if d.Severity == "error" && !slices.Contains([]string{"contradiction", "always-violates"}, d.Code) {
			return true
		}
	}
	return false
}

// corpusCases lists the paths that get a check each.
func corpusCases(corpus string) (cases []string, err error) {
	err = filepath.WalkDir(corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		inner, err := filepath.Rel(corpus, path)
		top, rest, _ := strings.Cut(filepath.ToSlash(inner), "/")
		switch {
		case top == "use" && filepath.Ext(path) == ".use":
			cases = append(cases, path)
		case (top == "atl" || top == "henshin") && rest != "" && entry.IsDir():
			cases = append(cases, path)
			return fs.SkipDir
		}
		return err
	})
	if err == nil && len(cases) == 0 {
		err = fmt.Errorf("%s has nothing to check in use, atl or henshin", corpus)
	}
	return cases, err
}
