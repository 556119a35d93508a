package analysis

import (
	"context"
	"io/fs"
	"sync"

	"umlls/lang/notation/alf/syntax"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Request says what to check. Paths are those of the workspace's fs.FS.
type Request struct {
	// Paths are files, and folders to search.
	Paths []string
	// SearchPath holds further folders in which Alf units and imported files are looked for.
	SearchPath []string
	// Defaults holds an editor's settings, by the folder that they are for. A `umlls.toml` overrules them.
	Defaults map[string]Settings
	// Overlay holds unsaved text by path. Such a file need not be on the disk.
	Overlay map[string]string
	// Editor asks for references, and for a snapshot even if a path cannot be read.
	Editor bool
	// NoDesignRules leaves those out, for a question that is not about the diagnostics.
	NoDesignRules bool

	// moved holds, for a rename on trial, the new path of each file that is no longer at its old one.
	moved map[string]string
}

// Workspace keeps what one check can leave to the next.
type Workspace struct {
	fsys   fs.FS
	solver solverMemory

	mutex    sync.Mutex // guards the rest, for the length of a check
	trees    use.Cache
	alfTrees syntax.Cache
	memory
}

// memory is the reusable part of one check, by path.
type memory struct {
	files   map[string]*source.File
	models  map[string]*loadedModel
	scripts map[string]*ranScript
	// seen holds the files that were read, be it only to learn that they are not needed.
	seen      map[string]*source.File
	documents map[string]*document.Document
	studies   map[string]*study
	xml       map[string]*xmlFile
	design    designMemory
	// settings holds what the nearest `umlls.toml` says, by folder. It is read anew in each check.
	settings map[string]Settings
}

func newMemory() memory {
	return memory{
		files: map[string]*source.File{}, models: map[string]*loadedModel{}, scripts: map[string]*ranScript{},
		seen: map[string]*source.File{}, documents: map[string]*document.Document{},
		xml: map[string]*xmlFile{}, studies: map[string]*study{}, design: newDesignMemory(), settings: map[string]Settings{},
	}
}

// NewWorkspace makes a workspace on a file system.
func NewWorkspace(fsys fs.FS) *Workspace { return &Workspace{fsys: fsys, memory: newMemory()} }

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
	folders  map[string]passedFolder
	// requested holds the files that it names or that lie in its folders.
	requested []*source.File
	// others holds, by ending, the files in those folders that are of no known kind.
	others  map[string][]string
	nearby  map[string][]string
	located map[locator]string
	// parts holds what each model is given, by its key.
	parts    map[string]*parts
	snapshot *Snapshot
}

func (w *Workspace) newPass(ctx context.Context, request Request) *pass {
	return &pass{
		Workspace: w, Request: request, ctx: ctx, now: newMemory(), snapshot: &Snapshot{},
		unreadable: map[string]error{}, named: map[string]bool{}, siblings: map[string][]string{}, parts: map[string]*parts{},
		nearby: map[string][]string{}, located: map[locator]string{}, folders: map[string]passedFolder{},
		others: map[string][]string{},
	}
}

// Check reads, types and runs what a request names, and checks each state. It asks no solver.
// The error is the context's, or a *PathError.
func (w *Workspace) Check(ctx context.Context, request Request) (*Snapshot, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	p := w.newPass(ctx, request)
	files, err := p.discover()
	if err != nil {
		return nil, err
	}
	p.prepareDesign(files)
	files = p.withGoverned(files)
	p.requested = files
	parsedBefore := w.trees.Parsed + w.alfTrees.Parsed
	var scripts []*source.File
	for _, file := range files {
		if notationOf(file.Path) == useScript {
			scripts = append(scripts, file)
		}
	}
	for _, file := range p.assemble(files) {
		if ctx.Err() == nil {
			p.model(file)
		}
	}
	for _, script := range p.roots(scripts) {
		if ctx.Err() == nil {
			p.script(script)
		}
	}
	for _, file := range files {
		if ctx.Err() == nil && p.holds(file.Path) == xmiState {
			p.instance(file)
		} else if ctx.Err() == nil && notationOf(file.Path) == studied {
			p.study(file)
		}
	}
	if p.checkDesign(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	p.snapshot.Work.Parsed += w.trees.Parsed + w.alfTrees.Parsed - parsedBefore
	p.skipUnreadXMI()
	p.finish()
	w.memory = p.now
	w.trees.Sweep(func(path string) bool { return p.now.files[path] != nil })
	w.alfTrees.Sweep(func(path string) bool { return p.now.seen[path] != nil })
	return p.snapshot, nil
}
