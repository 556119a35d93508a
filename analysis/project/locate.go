package project

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// maxLevels is how many folders above a file are searched for the one that it names.
const maxLevels = 8

// Locate gives the path of the file that is meant, or "". It only ever looks on the disk.
func (r Reader) Locate(from, uri string) string {
	return fact(r, "located", mention{from, uri}, Reader.locate, same)
}

func (r Reader) locate(m mention) string {
	from, uri := m.in, notation.URI(m.name)
	plain, err := url.PathUnescape(m.name)
	if err != nil {
		plain = m.name
	}
	if local, isFile := strings.CutPrefix(plain, "file:"); isFile || !uri.HasScheme() {
		if name := r.Resolve(from, local); r.exists(name) {
			return name
		}
	}
	for _, folder := range r.SearchPath(from) {
		if name := r.Resolve(path.Join(folder, "_"), plain); !uri.HasScheme() && r.exists(name) {
			return name
		}
	}
	if uri.InWorkspace() {
		if name := r.byEnding(from, plain); name != "" {
			return name
		}
	}
	return r.declaring(path.Dir(from), m.name)
}

func first(names []string, fits func(string) bool) string {
	if i := slices.IndexFunc(names, fits); i >= 0 {
		return names[i]
	}
	return ""
}

func (r Reader) declaresNamespace(name, uri string) bool {
	namespaces := r.project.Notations.ByName(name).Namespaces
	if namespaces == nil {
		return false
	}
	file, _ := r.File(name)
	return file != nil && strings.Contains(file.Text, uri) && slices.Contains(namespaces(r, file), uri)
}

// byEnding finds the file whose path shares the longest ending with a URI, and is nearest to another file.
func (r Reader) byEnding(from, plain string) string {
	segments := slices.DeleteFunc(strings.Split(plain, "/"), func(s string) bool { return s == "" || s == ".." || strings.HasSuffix(s, ":") })
	whole, byProject := segments, !strings.HasPrefix(plain, "pathmap:")
	for ; len(segments) > 0; segments = segments[1:] {
		ending := path.Join(segments...)
		// A file may name itself, but its name alone does not show that.
		fits := func(name string) bool {
			return (name != from || len(segments) > 1) && (!byProject || !r.isOfOtherPlugin(name, whole))
		}
		for _, folder := range upFrom(path.Dir(from)) {
			if name := path.Join(folder, ending); r.Problem(name) == nil && fits(name) {
				return name
			}
		}
		tail := "/" + ending
		endsSo := func(name string) bool { return strings.HasSuffix(name, tail) && fits(name) }
		if name := r.firstAround(path.Dir(from), endsSo); name != "" {
			return name
		}
	}
	return ""
}

// upFrom lists a folder and those above it.
func upFrom(folder string) []string {
	folders := []string{folder}
	for folder != "." && len(folders) < maxLevels {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// distinct keeps the first name that has each key.
func distinct(names []string, keyOf func(string) string) (kept []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if key := keyOf(name); !seen[key] {
			seen[key] = true
			kept = append(kept, name)
		}
	}
	return kept
}

// Missing names a file that is not there. That is only a warning for one that Eclipse supplies, and in a model that opens without it.
func (r Reader) Missing(from, uri string, at source.Span) source.Diagnostic {
	d := source.Errorf(at, source.Unresolved, "the file `%s` does not exist, so what it declares is not checked", uri)
	inEclipse := notation.URI(uri).InEclipse()
	isNamespace := notation.URI(uri).HasScheme() && !notation.URI(uri).InWorkspace()
	d.Subject = notation.URI(uri).Dependency()
	switch name := r.Locate(from, uri); {
	case name != "" && r.Notation(name) == notation.Foreign && r.Notation(from).OptionalImports:
		d.Message = "the file `" + uri + "` " + r.Problem(name).Error() + ", so what it declares is not checked"
	case name != "":
		d.Message, d.Subject = "the file `"+uri+"` "+r.Problem(name).Error(), ""
		return d
	case inEclipse:
		d.Message = "the file `" + uri + "` comes with an Eclipse plug-in and is not here, so what it declares is not checked"
	case isNamespace:
		d.Message = "no metamodel near this file has the nsURI `" + uri + "`, so what it declares is not checked; " +
			"umlls fetches nothing, so put its `.ecore` file in this folder"
	}
	if inEclipse || isNamespace || r.Notation(from).OptionalImports {
		d.Severity = source.Warning
	}
	return d
}
