package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/use"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// PathError is a path of a request that cannot be checked.
type PathError struct {
	Path string
	// Problem completes a sentence that starts with the path.
	Problem error
}

func (e *PathError) Error() string { return e.Path + " " + e.Problem.Error() }

var (
	errMissing = errors.New("does not exist")
	errNoFile  = errors.New("is not an ordinary file")
	errCircles = errors.New("is reached only through a cycle of symbolic links")
	errForeign = fmt.Errorf("is of no kind that umlls reads (%s)", strings.Join(Extensions, ", "))
)

func problem(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return errMissing
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}

// read gives a file's present text, and makes the file a part of the snapshot.
func (p *pass) read(name string) (*source.File, error) {
	file := p.peek(name)
	if file != nil {
		p.now.files[name] = file
	}
	return file, p.unreadable[name]
}

// peek gives a file's present text, as the same *File as in the last check if that has not changed; or nil.
func (p *pass) peek(name string) *source.File {
	if file := p.now.seen[name]; file != nil || p.unreadable[name] != nil {
		return file
	}
	text, err := p.text(name)
	if err != nil {
		p.unreadable[name] = err
		return nil
	}
	file := p.seen[name]
	if file == nil || file.Text != text {
		file = source.NewFile(name, text)
	}
	p.now.seen[name] = file
	return file
}

func (p *pass) text(name string) (string, error) {
	if p.moved[name] != "" {
		return "", errMissing
	}
	if text, unsaved := p.Overlay[name]; unsaved {
		if len(text) > source.MaxFileSize {
			return "", source.ErrTooLarge
		}
		return text, nil
	}
	info, err := fs.Stat(p.fsys, name)
	switch {
	case err != nil:
		return "", problem(err)
	case !info.Mode().IsRegular():
		return "", errNoFile
	case p.goesInCircles(path.Dir(name)):
		return "", errCircles
	case info.Size() > source.MaxFileSize:
		return "", source.ErrTooLarge
	}
	data, err := fs.ReadFile(p.fsys, name)
	if err != nil {
		return "", problem(err)
	}
	declared, err := xmi.Encoding(data)
	if err != nil {
		return "", err
	}
	return source.Decode(data, declared)
}

// passedFolder is a place on the disk, as a path leads to it.
type passedFolder struct {
	info     fs.FileInfo
	circling bool
}

// goesInCircles reports whether a path passes one folder three times, as files do that import each other through a link.
// Twice can be harmless: macOS links to its root from /Volumes.
func (p *pass) goesInCircles(name string) bool {
	found, known := p.folders[name]
	disk, hasLinks := p.fsys.(interface{ SameFile(a, b fs.FileInfo) bool })
	if known || name == "." || !hasLinks {
		return found.circling
	}
	found.circling = p.goesInCircles(path.Dir(name))
	found.info, _ = fs.Stat(p.fsys, name)
	passes := 1
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if disk.SameFile(found.info, p.folders[above].info) {
			passes++
		}
	}
	found.circling = found.circling || passes >= 3
	p.folders[name] = found
	return found.circling
}

// discover reads the files that the request names, and those in its folders.
func (p *pass) discover() ([]*source.File, error) {
	found := map[string]bool{}
	for _, name := range p.Paths {
		if err := p.discoverPath(name, found); err != nil && !p.Editor {
			return nil, &PathError{name, err}
		}
	}
	for name := range p.Overlay {
		found[name] = found[name] || Handles(name)
	}
	var files []*source.File
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if !found[name] {
			continue
		}
		switch file, err := p.read(name); {
		case errors.Is(err, errMissing):
			p.skipFile(name, "this link leads to no file")
		case err != nil:
			nowhere := source.NewFile(name, "").Span(0, 0)
			p.snapshot.Files = append(p.snapshot.Files, nowhere.File)
			p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, source.Errorf(nowhere, source.Unreadable, "this file %v", err))
		case isBatchFile(file) && (p.Editor || !p.named[name]):
			delete(p.now.files, name)
			p.skipFile(name, "this file is taken for a Windows batch file and not checked, because it has no `!` or `open` line")
		default:
			files = append(files, file)
		}
	}
	return files, nil
}

func (p *pass) discoverPath(name string, found map[string]bool) error {
	_, unsaved := p.Overlay[name]
	info, err := fs.Stat(p.fsys, name)
	switch {
	case err != nil && !unsaved:
		return problem(err)
	case !unsaved && info.IsDir():
		return p.searchFolder(name, found)
	case !Handles(name):
		return errForeign
	}
	// An editor names whatever is open, which says nothing about what belongs together.
	found[name], p.named[name] = true, !p.Editor
	_, err = p.read(name)
	return err
}

// searchFolder adds the files of a folder that the request names, and says so if it has none.
func (p *pass) searchFolder(folder string, found map[string]bool) error {
	own := map[string]bool{}
	err := p.walk(folder, own)
	if len(own) == 0 {
		p.skipFile(folder, "this folder has no file of a kind that umlls reads (%s)", strings.Join(Extensions, ", "))
	}
	maps.Copy(found, own)
	return err
}

// walk searches a folder. It follows no link to another folder, so it cannot go in circles.
func (p *pass) walk(root string, found map[string]bool) error {
	return fs.WalkDir(p.fsys, root, func(name string, entry fs.DirEntry, err error) error {
		hidden := name != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
		switch {
		case err != nil && name == root:
			return problem(err)
		case p.ctx.Err() != nil:
			return fs.SkipAll
		case hidden && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			p.skipFile(name, "this folder is not searched, because it %v", problem(err))
			return fs.SkipDir
		case hidden || entry.IsDir():
		case Handles(name):
			found[name] = true
		case !p.Editor:
			p.passOver(name, entry)
		}
		return nil
	})
}

// isBatchFile reports whether a `.cmd` file is one for Windows and not for USE.
func isBatchFile(file *source.File) bool {
	if !strings.EqualFold(path.Ext(file.Path), ".cmd") {
		return false
	}
	for command := range use.Commands(file) {
		if command.Kind == use.Do || command.Kind == use.Open {
			return false
		}
	}
	return true
}

// filesIn lists, in order, the files in a folder that can be checked, saved or not.
func (p *pass) filesIn(folder string) []string {
	names, known := p.siblings[folder]
	if known {
		return names
	}
	entries, _ := fs.ReadDir(p.fsys, folder)
	for _, entry := range entries {
		if !entry.IsDir() && Handles(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	for name := range p.Overlay {
		if path.Dir(name) == folder && Handles(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	p.siblings[folder] = slices.Compact(names)
	return p.siblings[folder]
}

// modelsIn lists the files in a folder that declare classes.
func (p *pass) modelsIn(folder string) []string {
	return slices.DeleteFunc(slices.Clone(p.filesIn(folder)), func(name string) bool { return !p.isModel(name) })
}
