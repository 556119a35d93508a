package project

import (
	"path"
	"slices"

	"umlls/lang/notation"
)

// modelFolders are where Eclipse projects keep their metamodels.
var modelFolders = []string{".", "model", "models", "metamodel", "metamodels"}

// ring is the files at one distance from a file that names another. Most searches end before the wide ones are listed.
type ring struct {
	folder string
	holds  ringKind
}

type ringKind int

const (
	// inModelFolders is the folder's own files and those of its modelFolders.
	inModelFolders ringKind = iota
	foundBelow
	wantedBelow
	excludedBelow
)

// ringsAround lists where to look from a folder, the nearest first. A file that is named alone thus finds what it
// would in a check of its whole repository.
func (r Reader) ringsAround(folder string) (rings []ring) {
	root := r.standingOf(folder).root
	for level, above := 0, folder; ; level, above = level+1, path.Dir(above) {
		inRepository := root != "" && (above == root || notation.IsBelow(above, root))
		if level >= maxLevels && !inRepository {
			break
		}
		rings = append(rings, ring{above, inModelFolders}, ring{above, foundBelow})
		if inRepository {
			rings = append(rings, ring{above, wantedBelow})
		}
		if above == "." {
			break
		}
	}
	for _, searched := range r.searchPath(folder) {
		rings = append(rings, ring{searched, wantedBelow}, ring{searched, excludedBelow})
	}
	rings = append(rings, ring{".", foundBelow})
	if root != "" {
		rings = append(rings, ring{root, excludedBelow})
	}
	return rings
}

func (r Reader) filesOn(at ring) []string {
	return fact(r, "ring", at, func(r Reader, at ring) (names []string) {
		switch at.holds {
		case inModelFolders:
			for _, sub := range modelFolders {
				names = append(names, r.FilesIn(path.Join(at.folder, sub))...)
			}
		case foundBelow:
			names = slices.DeleteFunc(slices.Clone(r.Found()), func(name string) bool { return !notation.IsBelow(name, at.folder) })
		case wantedBelow:
			names = r.treeOf(at.folder).wanted
		case excludedBelow:
			names = r.treeOf(at.folder).excluded
		}
		return names
	}, slices.Equal)
}

// firstAround finds the file that fits and is nearest to a folder, or gives "".
func (r Reader) firstAround(folder string, fits func(string) bool) string {
	for _, at := range r.ringsAround(folder) {
		if name := first(r.filesOn(at), fits); name != "" {
			return name
		}
	}
	return ""
}

// Nearest lists the files that fit, of the smallest neighbourhood of a file that has one.
func (r Reader) Nearest(from string, fits func(string) bool) []string {
	for _, at := range r.ringsAround(path.Dir(from)) {
		if names := slices.DeleteFunc(slices.Clone(r.filesOn(at)), func(name string) bool { return !fits(name) }); len(names) > 0 {
			return names
		}
	}
	return nil
}

// declaring finds the metamodel with an nsURI that is nearest to a folder, or gives "".
func (r Reader) declaring(folder, uri string) string {
	type question struct {
		ring
		uri string
	}
	for _, at := range r.ringsAround(folder) {
		name := fact(r, "declaring", question{at, uri}, func(r Reader, q question) string {
			return first(r.filesOn(q.ring), func(name string) bool { return r.declaresNamespace(name, q.uri) })
		}, same)
		if name != "" {
			return name
		}
	}
	return ""
}
