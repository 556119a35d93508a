// Package analysis is the workspace: files go in, and an immutable Snapshot comes
// out, of which every question is asked. It is the one place that joins the front
// ends to the analyses. It reads only through the fs.FS that it is given, and
// must not know LSP, the command line, or how a report looks.
package analysis

import (
	"context"
	"io/fs"
	"path"
	"strings"
	"sync"

	"umlls/analysis/validate"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/use"
)

// Request says what to check. Paths are those of the workspace's fs.FS.
type Request struct {
	// Paths are files, and folders to search.
	Paths []string
	// Overlay holds unsaved text by path. Such a file need not be on the disk.
	Overlay map[string]string
	// Editor asks for references, and for a snapshot even if a path cannot be read.
	Editor bool
}

// Workspace keeps what one check can leave to the next.
type Workspace struct {
	fsys   fs.FS
	solver solverMemory

	mutex sync.Mutex // guards the rest, for the length of a check
	trees use.Cache
	memory
}

// memory is the reusable part of one check, by path.
type memory struct {
	files   map[string]*source.File
	models  map[string]*loadedModel
	scripts map[string]*ranScript
	results map[string]*validate.Result
}

func newMemory() memory {
	return memory{map[string]*source.File{}, map[string]*loadedModel{}, map[string]*ranScript{}, map[string]*validate.Result{}}
}

// NewWorkspace makes a workspace on a file system.
func NewWorkspace(fsys fs.FS) *Workspace { return &Workspace{fsys: fsys, memory: newMemory()} }

type notation uint8

const (
	foreign notation = iota
	useModel
	useScript
)

// Extensions lists the kinds of file that can be checked.
var Extensions = []string{".use", ".soil", ".cmd"}

func notationOf(name string) notation {
	switch strings.ToLower(path.Ext(name)) {
	case ".use":
		return useModel
	case ".soil", ".cmd":
		return useScript
	}
	return foreign
}

// Handles reports whether a file is of a kind that can be checked.
func Handles(name string) bool { return notationOf(name) != foreign }

// pass is one check under way.
type pass struct {
	*Workspace
	Request
	ctx context.Context
	now memory
	// unreadable holds why each file that could not be read could not.
	unreadable map[string]error
	// named holds the files that the request names itself.
	named    map[string]bool
	siblings map[string][]string
	snapshot *Snapshot
}

// Check reads, types and runs what a request names, and checks each state. It asks no solver.
// The error is the context's, or a *PathError.
func (w *Workspace) Check(ctx context.Context, request Request) (*Snapshot, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	p := &pass{
		Workspace: w, Request: request, ctx: ctx, now: newMemory(), snapshot: &Snapshot{},
		unreadable: map[string]error{}, named: map[string]bool{}, siblings: map[string][]string{},
	}
	files, err := p.discover()
	if err != nil {
		return nil, err
	}
	parsedBefore := w.trees.Parsed
	var scripts []*source.File
	for _, file := range files {
		if notationOf(file.Path) == useScript {
			scripts = append(scripts, file)
		} else if ctx.Err() == nil {
			p.model(file)
		}
	}
	for _, script := range p.roots(scripts) {
		if ctx.Err() == nil {
			p.script(script)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	p.snapshot.Work.Parsed = w.trees.Parsed - parsedBefore
	p.finish()
	w.memory = p.now
	w.trees.Sweep(func(path string) bool { return p.now.files[path] != nil })
	return p.snapshot, nil
}

// product is what reading one model or running one script gave.
type product struct {
	report source.Report
	// inputs holds each file that was asked for; nil if it could not be read.
	inputs map[string]*source.File
}

func (p *pass) newProduct(file *source.File) product {
	return product{source.Report{Indexing: p.Editor}, map[string]*source.File{file.Path: file}}
}

// current reports whether a product of an earlier check would come out the same now.
func (p *pass) current(made *product) bool {
	for name, then := range made.inputs {
		if now, _ := p.read(name); now != then {
			return false
		}
	}
	return made.report.Indexing == p.Editor
}

// opener resolves the names in one file, and notes them as a product's inputs.
func (p *pass) opener(made *product) use.Opener {
	return func(from *source.File, name string) (*source.File, error) {
		target := resolve(from.Path, name)
		file, err := p.read(target)
		made.inputs[target] = file
		return file, err
	}
}

type loadedModel struct {
	product
	file   *source.File
	model  *model.Model
	counts use.Counts
}

func (p *pass) model(file *source.File) *loadedModel {
	loaded := p.now.models[file.Path]
	if loaded != nil {
		return loaded
	}
	if loaded = p.models[file.Path]; loaded == nil || !p.current(&loaded.product) {
		loaded = &loadedModel{product: p.newProduct(file), file: file}
		loaded.model, loaded.counts = use.Load(file, p.opener(&loaded.product), &p.trees, &loaded.report)
	}
	p.now.models[file.Path] = loaded
	return loaded
}
