package project

import (
	"path"
	"strings"

	"umlls/lang/notation"
)

const (
	// maxLevelsByName is low, because a name is weaker evidence than an nsURI.
	maxLevelsByName = 4
	maxFolders      = 500
	// maxProjects is the most subfolders that a folder above a file can have, and still be taken for one project.
	maxProjects = 24
)

// ByName finds a file by its name, whatever its case; without an extension, that of any model.
func (r Reader) ByName(from, name string) string {
	return fact(r, "by name", mention{path.Dir(from), name}, func(r Reader, m mention) string {
		fits := func(name string) bool {
			return strings.EqualFold(path.Base(name), m.name) || strings.EqualFold(stem(name), m.name) && notation.IsModel(r, name)
		}
		if found := r.nearest(m.in, maxLevelsByName, func(name string) bool { return fits(name) && !r.isInformal(name) }); found != "" {
			return found
		}
		return r.nearest(m.in, maxLevelsByName, fits)
	}, same)
}

// ByNamespace finds a model by its nsURI.
func (r Reader) ByNamespace(from, uri string) string {
	return fact(r, "by namespace", mention{path.Dir(from), uri}, func(r Reader, m mention) string {
		return r.nearest(m.in, maxLevels, func(name string) bool { return r.declaresNamespace(name, m.name) })
	}, same)
}

// nearest finds a file that fits: below a folder, or else below the lowest folder above it that has one.
func (r Reader) nearest(start string, levels int, fits func(string) bool) string {
	above, seen := upFrom(start), map[string]bool{}
	for level, top := range above[:min(len(above), levels)] {
		if level > 0 && (len(r.listing(top).folders) > maxProjects || r.listing(above[level-1]).isRepository) {
			break
		}
		for queue := []string{top}; len(queue) > 0 && len(seen) < maxFolders; queue = queue[1:] {
			if seen[queue[0]] {
				continue
			}
			seen[queue[0]] = true
			within := r.listing(queue[0])
			s := r.standingOf(queue[0])
			if found := first(within.files, func(name string) bool { return fits(name) && !s.ignored.Has(name, false) }); found != "" {
				return found
			}
			for _, folder := range within.folders {
				if !s.leavesOut(folder, true) {
					queue = append(queue, folder)
				}
			}
		}
	}
	return r.firstAround(start, fits)
}
