package analysis

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/atl"
	"umlls/lang/notation/ecore"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

type atlMetamodel struct {
	name   string
	target bool
}

// atlSurroundings finds the files that an ATL file names. Once the pass is over, it only gives what it has found.
type atlSurroundings struct {
	study      *study
	pass       *pass
	metamodels map[atlMetamodel]*model.Model
	libraries  map[string]*atl.Unit
}

// Metamodel goes by the path or nsURI in a comment, and else by the name of a file.
func (f *atlSurroundings) Metamodel(r atl.Request) *model.Model {
	key := atlMetamodel{r.Name, r.Target}
	if f.pass != nil {
		f.metamodels[key] = f.load(r)
	}
	return f.metamodels[key]
}

func (f *atlSurroundings) load(r atl.Request) *model.Model {
	s, p, uri := f.study, f.pass, r.Location
	ways := []string{byName + r.Name}
	if uri != "" {
		ways = []string{withoutFragment(uri), byNamespace + uri, byName + path.Base(withoutFragment(uri)), byName + r.Name}
	}
	if !ecore.IsEcore(uri) {
		if i := slices.IndexFunc(ways, func(way string) bool { return f.locate(way) != "" }); i >= 0 {
			uri = ways[i]
		}
	}
	switch {
	case ecore.IsEcore(uri) || uri == "" && slices.Contains([]string{"ecore", "mof"}, strings.ToLower(r.Name)):
		return ecore.Declare([]*xmi.Document{ecore.Builtin()}, p.xmlOpener(&s.product), &source.Report{}).Model
	case uri != "":
		if loaded := s.metamodel(p, uri, r.At); loaded != nil {
			return loaded.model
		}
	case r.At.File == s.file:
		s.report.Warningf(r.At, source.Unresolved,
			"no file near this one holds the metamodel %s, so its classes are not checked; name it in a comment: `-- @path %[1]s=%[1]s.ecore`", r.Name)
	}
	return nil
}

func (f *atlSurroundings) locate(uri string) string {
	key := locator{f.study.file.Path, uri}
	f.study.located[key] = f.pass.locate(key)
	return f.study.located[key]
}

// Library finds a used file by its name.
func (f *atlSurroundings) Library(name string, at source.Span) *atl.Unit {
	if f.pass == nil {
		return f.libraries[name]
	}
	var file *source.File
	if found := f.locate(byName + name + ".atl"); found != "" {
		file, _ = f.pass.read(found)
		f.study.inputs[found] = file
	}
	if file != nil {
		f.libraries[name] = atl.Parse(file, &source.Report{})
	} else if at.File == f.study.file {
		f.study.report.Warningf(at, source.Unresolved, "there is no file `%s.atl` near this one, so calls of its helpers are not checked", name)
	}
	return f.libraries[name]
}

// These start a locator that is searched for in the whole project, since ATL binds its names in a launch configuration.
const (
	byName      = "name:"      // a file's name, whatever its case; without an extension, that of any model
	byNamespace = "namespace:" // an nsURI
)

// A name is weak evidence, so it is followed fewer folders up than an nsURI.
const (
	maxLevelsByName = 4
	maxFolders      = 500
	// maxProjects is the most subfolders that a folder above a file can have, and still be taken for one project.
	maxProjects = 24
)

// searchProject follows a locator that starts with byName or byNamespace.
func (p *pass) searchProject(l locator) (found string, searched bool) {
	if uri, ok := strings.CutPrefix(l.uri, byNamespace); ok {
		return p.nearest(l.from, maxLevels, func(name string) bool { return p.declaresNamespace(name, uri) }), true
	}
	wanted, ok := strings.CutPrefix(l.uri, byName)
	if !ok {
		return "", false
	}
	return p.nearest(l.from, maxLevelsByName, func(name string) bool {
		base := path.Base(name)
		return strings.EqualFold(base, wanted) || strings.EqualFold(strings.TrimSuffix(base, path.Ext(base)), wanted) && p.isModel(name)
	}), true
}

// nearest finds a file that fits: below a file's folder, or else below the lowest folder above it that has one.
func (p *pass) nearest(from string, levels int, fits func(string) bool) string {
	above, seen := ancestors(from), map[string]bool{}
	for level, top := range above[:min(len(above), levels)] {
		if level > 0 && (len(p.foldersIn(top)) > maxProjects || p.isRepository(above[level-1])) {
			break
		}
		for queue := []string{top}; len(queue) > 0 && len(seen) < maxFolders; queue = queue[1:] {
			if folder := queue[0]; !seen[folder] {
				if i := slices.IndexFunc(p.filesIn(folder), fits); i >= 0 {
					return p.filesIn(folder)[i]
				}
				seen[folder], queue = true, append(queue, p.foldersIn(folder)...)
			}
		}
	}
	if i := slices.IndexFunc(p.near(from), fits); i >= 0 {
		return p.near(from)[i]
	}
	return ""
}

func (p *pass) foldersIn(folder string) (folders []string) {
	entries, _ := fs.ReadDir(p.fsys, folder)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
			folders = append(folders, path.Join(folder, entry.Name()))
		}
	}
	return folders
}

func (p *pass) isRepository(folder string) bool {
	_, err := fs.Stat(p.fsys, path.Join(folder, ".git"))
	return err == nil
}
