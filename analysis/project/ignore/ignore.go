// Package ignore matches paths against the patterns of `.gitignore`. It must not know where they are written, or the disk.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern is one line of a list.
type Pattern struct {
	// folder is where the list stands, with a slash at its end, or "" for the root.
	folder, glob string
	// An anchored pattern is for the path from that folder, and any other for the last name alone.
	anchored, onlyFolders, negated bool
}

// Git has no alternatives in braces.
var plainBraces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// Parse reads a pattern for what lies below a folder. It reports false for one that can match nothing.
func Parse(folder, text string) (p Pattern, ok bool) {
	p.folder = strings.TrimPrefix(folder+"/", "./")
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.onlyFolders = strings.CutSuffix(text, "/")
	p.anchored = strings.Contains(text, "/")
	p.glob = plainBraces.Replace(strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/"))
	// This is all that is in a folder, and not the folder itself.
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	return p, p.glob != "" && !strings.HasPrefix(p.glob+"/", "../") && doublestar.ValidatePattern(p.glob)
}

// Rule completes "a pattern" for a text that Parse refuses.
const Rule = "must close each `[`, and be neither empty nor start with `..`"

func (p Pattern) matches(name string, isFolder bool) bool {
	name, below := strings.CutPrefix(name, p.folder)
	if !below || p.onlyFolders && !isFolder {
		return false
	}
	if !p.anchored {
		name = path.Base(name)
	}
	return doublestar.MatchUnvalidated(p.glob, name)
}

// List is some patterns, of which the last that matches decides.
type List []Pattern

// Read reads the text of a `.gitignore` in a folder. As git does, it passes over a line that is no pattern.
func Read(folder, text string) (list List) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if trimmed != line && strings.HasSuffix(trimmed, `\`) {
			trimmed += " "
		}
		if p, ok := Parse(folder, trimmed); ok && !strings.HasPrefix(line, "#") {
			list = append(list, p)
		}
	}
	return list
}

// Has reports whether the list names a file or a folder itself. The folders above it do not count.
func (l List) Has(name string, isFolder bool) bool {
	for _, p := range slices.Backward(l) {
		if p.matches(name, isFolder) {
			return !p.negated
		}
	}
	return false
}

// Inside gives the list for a folder that is searched in spite of it: without the patterns that name that folder.
func (l List) Inside(folder string) List {
	if !l.Has(folder, true) {
		return l
	}
	return slices.DeleteFunc(slices.Clone(l), func(p Pattern) bool { return !p.negated && p.matches(folder, true) })
}
