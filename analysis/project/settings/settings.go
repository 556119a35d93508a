// Package settings reads what a user has set: `umlls.toml`, the same settings from an editor, and the
// comments that silence a finding. It says with its place what is wrong in them. It must not know
// where the file is looked for, or what a rule does.
package settings

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"umlls/analysis/project/baseline"
	"umlls/analysis/project/ignore"
	"umlls/lang/source"
)

// FileName is what a file of settings is called.
const FileName = "umlls.toml"

// MaxScope is the most objects of each class that can be asked for around a rule.
const MaxScope = 100

// Settings is what one file sets. What it leaves out is zero. Its paths are whole ones.
type Settings struct {
	SearchPath []string
	Timeout    time.Duration
	Scope      int
	// Exclude names what a search of a folder leaves out.
	Exclude ignore.List
	// Baseline is the path of one. Accepted is what it holds, which only a project can fill in.
	Baseline string
	Accepted *baseline.File
	// Bindings are in the order in which they are tried.
	Bindings []Binding
	Levels   map[source.Code]Level
	// Rules says of built-in design rules whether they are on.
	Rules map[string]bool
}

// Binding gives a model to some files.
type Binding struct {
	// Pattern is one of path.Match, below Folder.
	Folder, Pattern, Model string
}

// Level is a severity, or Off.
type Level = source.Severity

// Off is the level of a code that is not reported.
const Off = source.Information + 1

// IsEmpty reports whether nothing is set.
func (s Settings) IsEmpty() bool {
	return s.Timeout == 0 && s.Scope == 0 && s.Baseline == "" &&
		len(s.Exclude)+len(s.SearchPath)+len(s.Bindings)+len(s.Levels)+len(s.Rules) == 0
}

// Over gives the settings, with those of a weaker source where they say nothing.
func (s Settings) Over(weaker Settings) Settings {
	return Settings{
		SearchPath: slices.Concat(s.SearchPath, weaker.SearchPath),
		Timeout:    cmp.Or(s.Timeout, weaker.Timeout),
		Scope:      cmp.Or(s.Scope, weaker.Scope),
		Exclude:    slices.Concat(weaker.Exclude, s.Exclude),
		Baseline:   cmp.Or(s.Baseline, weaker.Baseline),
		Bindings:   slices.Concat(s.Bindings, weaker.Bindings),
		Levels:     over(s.Levels, weaker.Levels),
		Rules:      over(s.Rules, weaker.Rules),
	}
}

func over[K comparable, V any](stronger, weaker map[K]V) map[K]V {
	if len(weaker) == 0 {
		return stronger
	}
	both := maps.Clone(weaker)
	maps.Copy(both, stronger)
	return both
}

// Asks reports whether a code is given a severity, and so is wanted even where it is not usually reported.
func (s Settings) Asks(code source.Code) bool {
	level, set := s.Levels[code]
	return set && level != Off
}

// RulesOff lists, in order, the built-in design rules that are switched off.
func (s Settings) RulesOff() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Rules)), func(name string) bool { return s.Rules[name] })
}

// ModelOf gives the model that a file, or a folder above it, is bound to; or "". Case does not count, as on many disks.
func (s Settings) ModelOf(file string) string {
	for _, b := range s.Bindings {
		name, below := strings.CutPrefix(file, b.Folder+"/")
		for below = below || b.Folder == "."; below; name = path.Dir(name) {
			if matches, _ := path.Match(strings.ToLower(b.Pattern), strings.ToLower(name)); matches {
				return b.Model
			}
			below = name != "."
		}
	}
	return ""
}

// IsFile reports whether a file holds settings, so that a new one can change an answer.
func IsFile(name string) bool { return path.Base(name) == FileName }
