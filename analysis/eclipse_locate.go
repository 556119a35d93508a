package analysis

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"umlls/lang/notation/ecore"
	"umlls/lang/source"
)

// locator is a file as another one names it: by relative path, by nsURI, or by a path in Eclipse's workspace.
type locator struct{ from, uri string }

// maxLevels is how many folders above a file are searched for the one that it names.
const maxLevels = 8

// modelFolders are where Eclipse projects keep their metamodels.
var modelFolders = []string{".", "model", "models", "metamodel", "metamodels"}

func (l locator) hasScheme() bool {
	scheme, _, found := strings.Cut(l.uri, ":")
	return found && len(scheme) > 1
}

// inWorkspace reports whether the URI starts at an Eclipse project, whose folder may have another name here.
func (l locator) inWorkspace() bool {
	return slices.ContainsFunc([]string{"platform:", "pathmap:", "file:", "/", "../../"}, func(start string) bool { return strings.HasPrefix(l.uri, start) })
}

// inEclipse reports whether the URI leads into a plug-in, which Eclipse has without the user's project having it.
func (l locator) inEclipse() bool {
	return strings.HasPrefix(l.uri, "platform:/plugin/") || strings.HasPrefix(l.uri, "pathmap:") || strings.Contains(l.uri, "../../org.eclipse.")
}

// locate gives the path of the file that is meant, or "". It only ever looks on the disk.
func (p *pass) locate(l locator) string {
	found, known := p.located[l]
	if !known {
		found = p.search(l)
		p.located[l] = found
	}
	return found
}

func (p *pass) search(l locator) string {
	if found, searched := p.searchProject(l); searched {
		return found
	}
	plain, err := url.PathUnescape(l.uri)
	if err != nil {
		plain = l.uri
	}
	if name := p.resolve(l.from, strings.TrimPrefix(plain, "file:")); (!l.hasScheme() || strings.HasPrefix(plain, "file:")) && p.exists(name) {
		return name
	}
	for _, folder := range p.searchPathOf(l.from) {
		if name := p.resolve(path.Join(folder, "_"), plain); !l.hasScheme() && p.exists(name) {
			return name
		}
	}
	if l.inWorkspace() {
		if name := p.byEnding(l.from, strings.Split(plain, "/")); name != "" {
			return name
		}
	}
	for _, name := range p.near(l.from) {
		if p.declaresNamespace(name, l.uri) {
			return name
		}
	}
	return ""
}

func (p *pass) declaresNamespace(name, uri string) bool {
	file := p.peekModel(name)
	return file != nil && strings.Contains(file.Text, uri) && slices.Contains(ecore.NamespaceURIs(p.xml(file).Document), uri)
}

func (p *pass) peekModel(name string) *source.File {
	if kind := notationOf(name); kind != ecoreModel && kind != umlModel {
		return nil
	}
	return p.peek(name)
}

// exists reports whether there is a file, be it one that cannot be read.
func (p *pass) exists(name string) bool {
	return p.peek(name) != nil || !errors.Is(p.unreadable[name], errMissing) && !errors.Is(p.unreadable[name], errNoFile)
}

// byEnding finds the file whose path shares the longest ending with some segments, and is nearest to another file.
func (p *pass) byEnding(from string, segments []string) string {
	segments = slices.DeleteFunc(segments, func(s string) bool { return s == "" || s == ".." || strings.HasSuffix(s, ":") })
	for ; len(segments) > 0; segments = segments[1:] {
		ending := path.Join(segments...)
		// A file may name itself, but its name alone does not show that.
		fits := func(name string) bool { return name != from || len(segments) > 1 }
		for _, folder := range ancestors(from) {
			if name := path.Join(folder, ending); fits(name) && p.peek(name) != nil {
				return name
			}
		}
		for _, name := range p.near(from) {
			if fits(name) && strings.HasSuffix(name, "/"+ending) {
				return name
			}
		}
	}
	return ""
}

func ancestors(name string) []string {
	var folders []string
	for name != "." && len(folders) < maxLevels {
		name = path.Dir(name)
		folders = append(folders, name)
	}
	return folders
}

// near lists the files of the request and those in the model folders around a file, the nearest first.
func (p *pass) near(from string) []string {
	folder := path.Dir(from)
	if names, known := p.nearby[folder]; known {
		return names
	}
	var names []string
	for _, above := range ancestors(from) {
		for _, sub := range modelFolders {
			names = append(names, p.filesIn(path.Join(above, sub))...)
		}
		for _, file := range p.requested {
			if isBelow(file.Path, above) {
				names = append(names, file.Path)
			}
		}
	}
	for _, searched := range p.searchPathOf(from) {
		names = append(names, p.filesIn(searched)...)
	}
	for _, file := range p.requested {
		names = append(names, file.Path)
	}
	seen := map[string]bool{}
	p.nearby[folder] = slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
	return p.nearby[folder]
}

func isBelow(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

// missing names a file that is not there. That is only a warning for one that Eclipse supplies, and in a UML model, which opens without it.
func (p *pass) missing(l locator, at source.Span) source.Diagnostic {
	d := source.Errorf(at, source.Unresolved, "the file `%s` does not exist, so what it declares is not checked", l.uri)
	switch name := p.locate(l); {
	case name != "":
		d.Message = "the file `" + l.uri + "` " + p.unreadable[name].Error()
		return d
	case l.inEclipse():
		d.Message = "the file `" + l.uri + "` comes with an Eclipse plug-in and is not here, so what it declares is not checked"
	case l.hasScheme() && !l.inWorkspace():
		d.Message = "no metamodel near this file has the nsURI `" + l.uri + "`, so what it declares is not checked; umlls fetches nothing, so put its `.ecore` file in this folder"
	}
	if l.inEclipse() || l.hasScheme() && !l.inWorkspace() || notationOf(l.from) == umlModel {
		d.Severity = source.Warning
	}
	return d
}
