package analysis

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"umlls/analysis/executability"
	"umlls/analysis/transformation"
	"umlls/lang/atl"
	"umlls/lang/ecore"
	"umlls/lang/mapping"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/xmi"
)

// atlStudy is an ATL file with all that it names, which is enough to check an edited copy of it.
type atlStudy struct {
	unit    *atl.Unit
	module  *mapping.Module
	checker *transformation.Checker
	found   *atlSurroundings
	// settled holds the outcomes that needed no solver.
	settled map[*mapping.Rule]transformation.Outcome
}

func (s *study) readATL(p *pass) {
	found := &atlSurroundings{study: s, pass: p, metamodels: map[atlMetamodel]*model.Model{}, libraries: map[string]*atl.Unit{}}
	a := newATLStudy(s.file, found, &s.report)
	found.study, found.pass = nil, nil
	var findings []transformation.Finding
	for _, r := range a.checker.Rules() {
		o := a.checker.Settle(r)
		if a.settled[r], findings = o, append(findings, o.Findings...); o.Verdict != executability.None {
			s.verdicts = append(s.verdicts, atlVerdict(o))
		}
	}
	s.report.Diagnostics = slices.Concat(s.report.Diagnostics, a.withCompletions(findings), a.withRules(a.checker.Gaps()))
	s.solve = a.solve
}

func newATLStudy(file *source.File, found *atlSurroundings, report *source.Report) *atlStudy {
	a := &atlStudy{unit: atl.Parse(file, report), found: found, settled: map[*mapping.Rule]transformation.Outcome{}}
	a.module = atl.Lower(a.unit, found, report)
	a.checker = transformation.New(a.module)
	return a
}

func atlVerdict(o transformation.Outcome) Verdict {
	return Verdict{
		Kind: "executability", Subject: o.Rule.Name, Verdict: string(o.Verdict), At: o.Rule.At,
		Proved: o.Basis == executability.Proof, Bounds: o.Bounds, Reason: o.Reason,
	}
}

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
	if uri == "" || !ecore.IsEcore(uri) && f.locate(withoutFragment(uri)) == "" {
		if namesake := f.locate(namePrefix + r.Name); namesake != "" {
			uri = namePrefix + r.Name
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
		d := source.Warningf(r.At, source.Unresolved, "no file near this one holds the metamodel %s, so its classes are not checked; name it in a comment: `-- @path %[1]s=%[1]s.ecore`", r.Name)
		if !r.Required {
			d.Severity = source.Information
		}
		s.report.Add(d)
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
	if found := f.locate(namePrefix + name + ".atl"); found != "" {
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

// namePrefix starts a locator that only has a file's name to go by: with its extension, or without for any model.
const namePrefix = "name:"

// namesake finds the nearest file of a name, whatever its case: among those near a file, and else in the folders beside and below it.
func (p *pass) namesake(from, name string) string {
	fits := func(candidate string) bool {
		base := path.Base(candidate)
		return strings.EqualFold(base, name) && path.Ext(name) == ".atl" || strings.EqualFold(strings.TrimSuffix(base, path.Ext(base)), name) && p.isModel(candidate)
	}
	folder := path.Dir(from)
	candidates := slices.Concat(p.filesBelow(folder, 1), p.near(from), p.filesBelow(path.Dir(folder), 1))
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	return ""
}

// maxSubfolders keeps the search for a namesake out of a folder that holds many projects.
const maxSubfolders = 24

func (p *pass) filesBelow(folder string, depth int) []string {
	names := slices.Clone(p.filesIn(folder))
	if depth == 0 {
		return names
	}
	entries, _ := fs.ReadDir(p.fsys, folder)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") })
	if len(entries) <= maxSubfolders {
		for _, entry := range entries {
			names = append(names, p.filesBelow(path.Join(folder, entry.Name()), depth-1)...)
		}
	}
	return names
}
