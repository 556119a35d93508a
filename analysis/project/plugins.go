package project

import (
	"path"
	"regexp"
	"slices"
)

// pluginNames finds, by the file that gives it, the name by which Eclipse knows a folder.
var pluginNames = map[string]*regexp.Regexp{
	".project":             regexp.MustCompile(`<name>\s*([^<]*?)\s*</name>`),
	"META-INF/MANIFEST.MF": regexp.MustCompile(`(?m)^Bundle-SymbolicName: *([\w.-]+)(?:;|\r?\n[^ ]|\s*\z)`),
}

// namesOfPlugin lists what the Eclipse project around a folder is called, or gives nil if there is none.
func (r Reader) namesOfPlugin(folder string) []string {
	return fact(r, "plug-in", folder, func(r Reader, folder string) (names []string) {
		for where, pattern := range pluginNames {
			if named := pattern.FindStringSubmatch(r.textOrNothing(path.Join(folder, where)).Text); named != nil {
				names = append(names, named[1], path.Base(folder))
			}
		}
		if root := r.standingOf(folder).root; names == nil && root != "" && root != folder {
			return r.namesOfPlugin(path.Dir(folder))
		}
		slices.Sort(names)
		return names
	}, slices.Equal)
}

// isOfOtherPlugin reports whether a file lies in a project that a path does not name. Many have a `model/model.ecore`.
func (r Reader) isOfOtherPlugin(name string, segments []string) bool {
	names := r.namesOfPlugin(path.Dir(name))
	return names != nil && !slices.ContainsFunc(segments, func(segment string) bool { return slices.Contains(names, segment) })
}
