package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
)

// mention is a name as it is written in some file or folder.
type mention struct{ in, name string }

// Resolve finds the path that a file means by a name. Files written on Windows have backslashes in theirs.
func (r Reader) Resolve(from, name string) string {
	return input(r, "resolved", mention{path.Dir(from), name}, Reader.resolve, same)
}

func (r Reader) resolve(m mention) string {
	name := strings.ReplaceAll(m.name, `\`, "/")
	volume, folder := splitVolume(m.in)
	if drive, rest := splitVolume(strings.TrimLeft(name, "/")); drive != "" {
		volume = strings.ToLower(drive)
		name = "/" + rest
	}
	// On a volume, neither a root nor ".." leads off it.
	if path.IsAbs(name) {
		name = path.Join(".", volume, path.Clean(name))
	} else if volume != "" {
		name = path.Join(volume, path.Join("/", folder, name))
	} else {
		name = path.Join(folder, name)
	}
	_, unsaved := r.request().Overlay[name]
	// The search for files follows a diagram's includes, so this must not ask what that has found.
	if unsaved || slices.Contains(r.request().Paths, name) {
		return name
	}
	return AsStored(r.project.Disk, m.in, name)
}

// splitVolume parts a path into its drive or network share, if it has one, and the rest.
func splitVolume(name string) (volume, rest string) {
	first, rest, _ := strings.Cut(name, "/")
	if len(first) == 2 && first[1] == ':' || strings.HasPrefix(first, `\\`) {
		return first, rest
	}
	return "", name
}

// AsStored spells a path as the disk does, if that ignores case: under two spellings one file would be two, and
// only one of them would have an editor's unsaved text. What the path shares with a folder is spelt as that is.
func AsStored(fsys fs.FS, folder, name string) string {
	volume, rest := splitVolume(name)
	if _, err := fs.Stat(fsys, path.Join(volume, strings.Map(otherCase, rest))); err != nil {
		return name
	}
	parts, known := strings.Split(name, "/"), strings.Split(folder, "/")
	for i, part := range parts {
		if i < len(known) && part == known[i] {
			continue
		}
		entries, _ := fs.ReadDir(fsys, path.Join(".", path.Join(parts[:i]...)))
		alike := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !strings.EqualFold(entry.Name(), part) })
		switch {
		case len(alike) != 1:
			// It is a volume, or the disk heeds case and has both spellings.
			known = nil
		case i < len(known) && strings.EqualFold(part, known[i]):
			parts[i] = known[i]
		default:
			parts[i] = alike[0].Name()
			known = nil
		}
	}
	return strings.Join(parts, "/")
}

func otherCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}
