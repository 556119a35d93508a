// Package disk presents the whole machine's files as one fs.FS, whose paths are
// absolute, with slashes and without the first one: "home/ada/shop.use", "c:/ada/shop.use".
// It must not know what the files hold.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// FS is the machine's file system.
type FS struct{}

// Open opens a file or folder.
func (FS) Open(name string) (fs.File, error) { return os.Open(Native(name)) }

// Stat describes a file without opening it, which for a named pipe would wait for ever.
func (FS) Stat(name string) (fs.FileInfo, error) { return os.Stat(Native(name)) }

// Native turns a path of FS into one of the operating system.
func Native(name string) string {
	if native := filepath.FromSlash(name); filepath.VolumeName(native) != "" {
		return native
	}
	if filepath.Separator == '\\' {
		// On Windows, a path without a drive is one on a network share.
		return filepath.FromSlash("//" + name)
	}
	return "/" + name
}

// Path turns a path of the operating system, taken from a folder, into one of FS.
func Path(folder, native string) string {
	if !filepath.IsAbs(native) {
		native = filepath.Join(folder, native)
	}
	if name := strings.TrimLeft(filepath.ToSlash(filepath.Clean(native)), "/"); name != "" {
		return name
	}
	return "."
}

// Relative writes a path of FS as seen from a folder.
func Relative(folder, name string) string {
	relative, err := filepath.Rel(folder, Native(name))
	if err != nil {
		return Native(name)
	}
	return filepath.ToSlash(relative)
}
