// Package baseline reads and writes the list of findings that a team has accepted, and tells those from new ones.
// It must not know the disk, or how a finding is made.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"umlls/lang/source"
)

// version changes if an entry comes to mean something else.
const version = 1

// File is a baseline. The paths of its entries are whole ones.
type File struct{ Entries []Entry }

// stored is a baseline as it is written, with paths that start at its own folder.
type stored struct {
	Version  int     `json:"umllsBaseline"`
	Findings []Entry `json:"findings"`
}

// Read reads a baseline. The error completes a sentence that starts with the file.
func Read(file *source.File) (*File, error) {
	var s stored
	switch err := json.Unmarshal([]byte(file.Text), &s); {
	case err != nil:
		return nil, fmt.Errorf("is no baseline, because it is not the JSON that `--write-baseline` writes: %w", err)
	case s.Version == 0:
		return nil, errors.New("is no baseline; `--write-baseline` writes one")
	case s.Version != version:
		return nil, errors.New("is the baseline of a later version of umlls")
	}
	for i := range s.Findings {
		s.Findings[i].File = path.Join(path.Dir(file.Path), s.Findings[i].File)
	}
	return &File{s.Findings}, nil
}

// Text writes a baseline that is to lie at a path. Its order does not depend on lines, so moving them changes nothing in it.
func (f *File) Text(name string) ([]byte, error) {
	s := stored{version, append([]Entry{}, f.Entries...)}
	for i := range s.Findings {
		relative, err := filepath.Rel("/"+path.Dir(name), "/"+s.Findings[i].File)
		if err != nil {
			return nil, err
		}
		s.Findings[i].File = filepath.ToSlash(relative)
	}
	slices.SortFunc(s.Findings, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.identity(), b.identity()), cmp.Compare(a.Message, b.Message))
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(s)
	return text.Bytes(), err
}

// Match says of each of some findings whether the baseline has it, and lists the entries that none of them takes.
// An entry stands for one finding, so a second one just like it is new. Only a missing dependency is the same wherever it is used.
func (f *File) Match(findings []source.Diagnostic) (known []bool, unmatched []Entry) {
	known = make([]bool, len(findings))
	taken := make([]bool, len(f.Entries))
	wanted := make([]Entry, len(findings))
	for i, d := range findings {
		wanted[i] = EntryOf(d)
	}
	// Among findings that are alike, the message tells best which is the new one.
	for _, keyOf := range []func(Entry) string{func(e Entry) string { return e.identity() + e.Message }, Entry.identity} {
		free := map[string][]int{}
		for j, e := range f.Entries {
			if !taken[j] || e.isDependency() {
				free[keyOf(e)] = append(free[keyOf(e)], j)
			}
		}
		for i, e := range wanted {
			key := keyOf(e)
			if known[i] || len(free[key]) == 0 {
				continue
			}
			known[i], taken[free[key][0]] = true, true
			if !e.isDependency() {
				free[key] = free[key][1:]
			}
		}
	}
	for j, e := range f.Entries {
		if !taken[j] {
			unmatched = append(unmatched, e)
		}
	}
	return known, unmatched
}
