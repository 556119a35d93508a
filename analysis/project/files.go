package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"umlls/analysis/memo"
	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

var (
	errNoFile  = errors.New("is not an ordinary file")
	errCircles = errors.New("is reached only through a cycle of symbolic links")
)

// problem words an error of the disk, to complete a sentence that starts with a path.
func problem(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return notation.ErrMissing
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot be read: %w", err)
}

func sameProblem(a, b error) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

// content is a file, or why it cannot be read.
type content struct {
	file *source.File
	err  error
}

func (p *Project) text(name string) memo.Query {
	return query(p, memo.Input, "text", name, Reader.readText, func(a, b content) bool {
		if a.file == nil || b.file == nil {
			return sameProblem(a.err, b.err)
		}
		return a.file.Text == b.file.Text
	})
}

// File gives a file's text, as the same *File for as long as that does not change.
func (r Reader) File(name string) (*source.File, error) {
	read := r.Get(r.project.text(name)).(content)
	return read.file, read.err
}

// Problem says why a file cannot be read.
func (r Reader) Problem(name string) error {
	return fact(r, "problem", name, func(r Reader, name string) error {
		_, err := r.File(name)
		return err
	}, sameProblem)
}

// Needs reports whether a file was read or looked for, so that a change to it or its coming can change an answer.
func (p *Project) Needs(name string) bool {
	root, _ := p.db.Peek(memo.Key{Name: rootQuery, Argument: name}).(xmi.Root)
	return p.db.Peek(p.text(name).Key) != nil || path.Base(name) == IgnoreFile || root.InXMI || RootOf(p.Disk, name).InXMI
}

// exists reports whether there is a file, be it one that cannot be read.
func (r Reader) exists(name string) bool {
	err := r.Problem(name)
	return !errors.Is(err, notation.ErrMissing) && !errors.Is(err, errNoFile)
}

func (r Reader) readText(name string) content {
	text, unsaved := r.request().Overlay[name]
	switch {
	case r.request().Removed[name]:
		return content{err: notation.ErrMissing}
	case !unsaved:
		return r.readDisk(name)
	case len(text) > source.MaxFileSize:
		return content{err: source.ErrTooLarge}
	}
	return content{file: source.NewFile(name, text)}
}

// stored is a file as it was on the disk.
type stored struct {
	file     *source.File
	size     int64
	modified time.Time
	touched  int
}

// clockGrain is how coarse a disk's times can be. A file that is younger could change again and keep its time.
const clockGrain = 2 * time.Second

func (r Reader) readDisk(name string) content {
	info, err := fs.Stat(r.project.Disk, name)
	switch {
	case err != nil:
		return content{err: problem(err)}
	case !info.Mode().IsRegular():
		return content{err: errNoFile}
	case r.goesInCircles(path.Dir(name)):
		return content{err: errCircles}
	case info.Size() > source.MaxFileSize:
		return content{err: source.ErrTooLarge}
	}
	last := notation.Keep[stored](r, "stored", name)
	touched := r.request().Touched[name]
	if last.file != nil && last.touched == touched && last.size == info.Size() && last.modified.Equal(info.ModTime()) {
		return content{file: last.file}
	}
	text, err := decode(r.project.Disk, name)
	if err != nil {
		return content{err: err}
	}
	file := source.NewFile(name, text)
	if modified := info.ModTime(); !modified.IsZero() && time.Since(modified) > clockGrain {
		*last = stored{file, info.Size(), modified, touched}
	}
	return content{file: file}
}

// IsOnDisk reports whether a file still has its text there.
func IsOnDisk(disk fs.FS, file *source.File) bool {
	text, err := decode(disk, file.Path)
	return err == nil && text == file.Text
}

func decode(disk fs.FS, name string) (string, error) {
	data, err := fs.ReadFile(disk, name)
	if err != nil {
		return "", problem(err)
	}
	declared, err := xmi.Encoding(data)
	if err != nil {
		return "", err
	}
	return source.Decode(data, declared)
}

// goesInCircles reports whether a path passes one folder three times, as files do that import each other through a link.
// Twice can be harmless: macOS links to its root from /Volumes.
func (r Reader) goesInCircles(folder string) bool {
	disk, hasLinks := r.project.Disk.(interface{ SameFile(a, b fs.FileInfo) bool })
	if folder == "." || !hasLinks {
		return false
	}
	return input(r, "circles", folder, func(r Reader, folder string) bool {
		own, _ := fs.Stat(r.project.Disk, folder)
		passes := 1
		for above := path.Dir(folder); above != "."; above = path.Dir(above) {
			if info, _ := fs.Stat(r.project.Disk, above); disk.SameFile(own, info) {
				passes++
			}
		}
		return passes >= 3 || r.goesInCircles(path.Dir(folder))
	}, same)
}

// listing is what a folder holds, without what is hidden.
type listing struct {
	// files are those of some notation, saved or not.
	files, folders []string
	// others may be XML.
	others       []string
	isRepository bool
}

func (r Reader) listing(folder string) listing {
	return input(r, "listing", folder, Reader.list, func(a, b listing) bool {
		return slices.Equal(a.files, b.files) && slices.Equal(a.folders, b.folders) && slices.Equal(a.others, b.others) &&
			a.isRepository == b.isRepository
	})
}

func (r Reader) list(folder string) (found listing) {
	entries, _ := fs.ReadDir(r.project.Disk, folder)
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name() == ".git":
			found.isRepository = true
		case isHidden(entry.Name()) || r.request().Removed[name]:
		case entry.IsDir():
			found.folders = append(found.folders, name)
		case r.project.Notations.Handles(name):
			found.files = append(found.files, name)
		case mayBeXML(name):
			found.others = append(found.others, name)
		}
	}
	for name := range r.request().Overlay {
		if path.Dir(name) == folder && r.project.Notations.Handles(name) {
			found.files = append(found.files, name)
		}
	}
	slices.Sort(found.files)
	found.files = slices.Compact(found.files)
	return found
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// FilesIn lists, in order, the files in a folder that can be checked, saved or not.
func (r Reader) FilesIn(folder string) []string { return r.listing(folder).files }

// Notation finds a file's notation.
func (r Reader) Notation(name string) *notation.Notation {
	return fact(r, "notation", name, func(r Reader, name string) *notation.Notation {
		for _, n := range r.project.Notations {
			if n.Claims != nil && n.Claims(r, name) {
				return n
			}
		}
		byEnding := r.project.Notations.ByName(name)
		switch {
		case byEnding == notation.Foreign:
			return r.ofOtherEnding(name)
		case byEnding.Contents != nil && r.contents(name).Models == 0:
			return cmp.Or(r.contents(name).Otherwise, notation.Foreign)
		case holdsXMLStates(byEnding):
			// Such a file may hold a model as well.
			return cmp.Or(r.byRoots(xmi.RootsIn(r, name)...), byEnding)
		}
		return byEnding
	}, same)
}

// recognised finds the notation of a text whose ending tells none, or gives nil.
func (r Reader) recognised(name string) *notation.Notation {
	file, _ := r.File(name)
	for _, n := range r.project.Notations {
		if file != nil && n.Recognises != nil && n.Recognises(file) {
			return n
		}
	}
	return nil
}
