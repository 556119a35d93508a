// Package project finds the files of a request, decides which belong together, and has the front ends load them.
// Each step is a query of package memo, so an edit redoes only what read the edited file. It reads only through
// the fs.FS that it is given. It must know no notation and no analysis.
//
// Only an input query may look at the request or the disk, since memo knows of nothing else that can change.
package project

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"sync/atomic"

	"umlls/analysis/memo"
	"umlls/analysis/project/settings"
	"umlls/lang/notation"
)

// Request says what to check. Paths are those of the project's fs.FS.
type Request struct {
	// Paths are files, and folders to search.
	Paths []string
	// SearchPath holds further folders in which Alf units and imported files are looked for.
	SearchPath []string
	// Home is the working folder, or "". Outside git, it stands for the root of a repository.
	Home string
	// Exclude holds patterns, from Home, for what a search of a folder leaves out.
	Exclude []string
	// Accepting asks that a baseline hide the findings that it has. Baseline, if set, takes the place of those that settings name.
	Accepting bool
	Baseline  string
	// Defaults holds an editor's settings, by the folder that they are for. A `umlls.toml` overrules them.
	Defaults map[string]settings.Settings
	// Overlay holds unsaved text by path. Such a file need not be on the disk.
	Overlay map[string]string
	// Removed holds files that count as gone, though they are on the disk.
	Removed map[string]bool
	// Touched counts, by path, the changes that an editor has reported. Such a file may have kept its size and its time.
	Touched map[string]int
	// Callers adds the files beside a model that may call its operations: its scripts, its units, and what imports it.
	Callers bool
	// Editor asks for references, and for an answer even if a path cannot be read.
	Editor bool
	// NoDesignRules leaves those out, for a question that is not about the diagnostics.
	NoDesignRules bool
	// Typing vouches that nothing has changed since the last request but the texts in Overlay. The disk is then not looked at.
	Typing bool
}

// Project remembers what has been read, from one request to the next.
type Project struct {
	Disk      fs.FS
	Notations notation.Registry
	// DesignRules lists the built-in ones, which settings can name.
	DesignRules func() []string

	db      memo.DB
	request atomic.Pointer[Request]
	work    Work
}

// Work counts what could not be taken from an earlier request.
type Work struct {
	// Parsed counts declarations and commands, and Evaluated pairs of an invariant and an object.
	Parsed, Evaluated int
	// Rules counts pairs of a design rule and a model element.
	Rules int
	// Solved counts the questions that the solver was asked.
	Solved int
	// Operations counts the operations whose executability was worked out.
	Operations int
}

// Read lets a function ask about a request, and then forgets what that did not need. Calls must not overlap.
func (p *Project) Read(ctx context.Context, request Request, ask func(Reader)) (Work, error) {
	request.Overlay = maps.Clone(request.Overlay)
	earlier := p.request.Swap(&request)
	if request.Typing && earlier != nil && slices.Equal(openPaths(earlier), openPaths(&request)) {
		for name, text := range request.Overlay {
			if earlier.Overlay[name] != text {
				p.db.Invalidate(p.text(name).Key)
			}
		}
	} else {
		p.db.InvalidateAll()
	}
	p.work = Work{}
	asked, err := p.db.Run(ctx, func(c *memo.Context) { ask(Reader{c, p}) })
	if err == nil {
		p.db.Sweep(asked)
	}
	return p.work, err
}

func openPaths(request *Request) []string { return slices.Sorted(maps.Keys(request.Overlay)) }

// Reader is one query under way, and the [notation.Host] of the front ends.
type Reader struct {
	*memo.Context
	project *Project
}

// Project is what is being read.
func (r Reader) Project() *Project { return r.project }

// Remember serves [notation.Remember].
func (r Reader) Remember(name string, key any, compute func(notation.Host) any) any {
	p := r.project
	return r.Get(memo.Query{
		Key:     memo.Key{Name: name, Argument: key},
		Compute: func(c *memo.Context) any { return compute(Reader{c, p}) },
	})
}

// Keep serves [notation.Keep].
func (r Reader) Keep(name string, key any, create func() any) any {
	return r.Get(memo.Query{
		Key:     memo.Key{Name: name, Argument: key},
		Kind:    memo.Kept,
		Compute: func(*memo.Context) any { return create() },
	})
}

// Work is where a query counts its work. A trial's is not counted.
func (r Reader) Work() *Work {
	if r.Forked() {
		return &Work{}
	}
	return &r.project.work
}

// Parsed counts parsed texts.
func (r Reader) Parsed(count int) { r.Work().Parsed += count }

// Editor reports whether references are wanted, which they never are in a trial.
func (r Reader) Editor() bool {
	return !r.Forked() && input(r, "editor", "", func(r Reader, _ string) bool { return r.request().Editor }, same)
}

// NoDesignRules reports whether the request leaves those out.
func (r Reader) NoDesignRules() bool {
	return input(r, "no design rules", "", func(r Reader, _ string) bool { return r.request().NoDesignRules }, same)
}

func (r Reader) request() *Request { return r.project.request.Load() }

func same[V comparable](a, b V) bool { return a == b }

func query[K comparable, V any](
	p *Project, kind memo.Kind, name string, key K, compute func(Reader, K) V, equal func(a, b V) bool,
) memo.Query {
	return memo.Typed(kind, name, key, func(c *memo.Context) V { return compute(Reader{c, p}, key) }, equal)
}

// Derived asks a query of that kind. The computation must use nothing but its two arguments.
func Derived[K comparable, V any](r Reader, name string, key K, compute func(Reader, K) V) V {
	return r.Get(query(r.project, memo.Derived, name, key, compute, nil)).(V)
}

func fact[K comparable, V any](r Reader, name string, key K, compute func(Reader, K) V, equal func(a, b V) bool) V {
	value, _ := r.Get(query(r.project, memo.Fact, name, key, compute, equal)).(V)
	return value
}

func input[K comparable, V any](r Reader, name string, key K, compute func(Reader, K) V, equal func(a, b V) bool) V {
	return r.Get(query(r.project, memo.Input, name, key, compute, equal)).(V)
}
