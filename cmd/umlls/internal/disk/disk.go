// Package disk presents the whole machine's files as one fs.FS, whose paths are absolute, with slashes
// and without the first one: "home/ada/shop.use". On Windows the first part is the volume: a drive in
// lower case, as in "c:/ada/shop.use", or a share with its backslashes, which no name in a model can
// spell, since there they count as slashes. It must not know what the files hold.
package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// FS is the machine's file system.
type FS struct{}

// Open opens a file or folder.
func (FS) Open(name string) (fs.File, error) {
	if !onVolume(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(Native(name))
}

// Stat describes a file without opening it, which for a named pipe would wait for ever.
func (FS) Stat(name string) (fs.FileInfo, error) {
	if !onVolume(name) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return os.Stat(Native(name))
}

const hasVolumes = runtime.GOOS == "windows"

// onVolume is false for what lies above or beside the drives, as an editor's untitled buffers do.
func onVolume(name string) bool { return !hasVolumes || filepath.VolumeName(name) != "" }

// Native turns a path of FS into one of the operating system.
func Native(name string) string {
	switch {
	case !hasVolumes:
		return "/" + name
	case name == filepath.VolumeName(name):
		// "c:" alone is the working folder on that drive.
		return name + `\`
	}
	return filepath.FromSlash(name)
}

// Path turns a path of the operating system, taken from a folder, into one of FS.
func Path(folder, native string) string {
	native = absolute(folder, native)
	volume := filepath.VolumeName(native)
	if name := strings.Trim(strings.ToLower(volume)+filepath.ToSlash(native[len(volume):]), "/"); name != "" {
		return name
	}
	return "."
}

// absolute also knows the two half-absolute paths of Windows, `\ada` and `c:ada`.
func absolute(folder, native string) string {
	switch {
	case filepath.IsAbs(native):
		return filepath.Clean(native)
	case filepath.VolumeName(native) != "":
		if full, err := filepath.Abs(native); err == nil {
			return full
		}
	case native != "" && os.IsPathSeparator(native[0]):
		return filepath.Clean(filepath.VolumeName(folder) + native)
	}
	return filepath.Join(folder, native)
}

// Relative writes a path of FS as seen from a folder.
func Relative(folder, name string) string {
	relative, err := filepath.Rel(folder, Native(name))
	if err != nil {
		return Native(name)
	}
	return filepath.ToSlash(relative)
}

// SameFile tells the workspace when two paths lead to one place.
func (FS) SameFile(a, b fs.FileInfo) bool { return os.SameFile(a, b) }
