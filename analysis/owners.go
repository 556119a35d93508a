package analysis

import (
	"regexp"
	"slices"
	"strings"

	"umlls/lang/notation/alf"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

// ownerOf finds a file of the model that a sheet or document joins, or says why there is none.
func (p *pass) ownerOf(file *source.File) (string, *source.Diagnostic) {
	if p.holdsDesignRules(file) {
		return "", nil
	}
	noun, imports := "sheet", []document.Import(nil)
	if notationOf(file.Path) == oclDocument {
		noun, imports = "document", p.modelImports(file, map[*source.File]bool{})
	} else if name, at := alf.ModelFile(p.alfTrees.Parse(file)); name != "" {
		imports = []document.Import{{Name: name, At: at}}
	}
	var problem *source.Diagnostic
	onEcore := false
	for _, line := range imports {
		key := locator{line.At.File.Path, withoutFragment(line.Name)}
		if ecore.IsEcore(key.uri) || ecore.IsPrimitiveLibrary(key.uri) {
			onEcore = onEcore || ecore.IsEcore(key.uri)
			continue
		}
		switch target := p.locate(key); {
		case target != "" && p.peek(target) != nil && p.isModel(target):
			return target, nil
		case problem != nil:
		case target == "" && !key.hasScheme() && !key.inWorkspace():
			problem = new(source.Errorf(line.At, source.Unresolved, "the file `%s` %v", key.uri, errMissing))
		case target == "" || p.peek(target) == nil:
			problem = new(p.missing(key, line.At))
		case !Handles(target):
			problem = new(source.Warningf(line.At, source.Unsupported, "umlls does not read models such as `%s`, so this %s is not checked", line.Name, noun))
		default:
			problem = new(source.Errorf(line.At, source.Unresolved, "`%s` declares no classes, so this %s cannot belong to it", key.uri, noun))
		}
	}
	if problem != nil {
		return "", problem
	}
	return p.ownerByConvention(file, noun, onEcore)
}

// modelImports lists the models that a document imports, and then those of the documents that it imports.
func (p *pass) modelImports(file *source.File, seen map[*source.File]bool) []document.Import {
	seen[file] = true
	var own, inherited []document.Import
	for _, line := range p.document(file).Imports() {
		if notationOf(line.Name) != oclDocument {
			own = append(own, line)
		} else if imported := p.peek(p.locate(locator{file.Path, line.Name})); imported != nil && !seen[imported] {
			inherited = append(inherited, p.modelImports(imported, seen)...)
		}
	}
	return append(own, inherited...)
}

var packageLine = regexp.MustCompile(`(?m)^\s*package\s+(?:_')?([\pL\pN_]+)`)

// ownerByConvention finds the model of a file that imports none. Of several, a document means the one with its package.
func (p *pass) ownerByConvention(file *source.File, noun string, onEcore bool) (string, *source.Diagnostic) {
	pkg := ""
	if line := packageLine.FindStringSubmatch(file.Text); line != nil && noun == "document" {
		pkg = line[1]
	}
	if pkg == "ecore" || onEcore && pkg == "" {
		return ecoreItself, nil
	}
	found, choices := p.modelFor(file)
	if found == "" && pkg != "" {
		if len(choices) == 0 {
			choices = p.near(file.Path)
		}
		declaring := slices.DeleteFunc(slices.Clone(choices), func(name string) bool { return !p.declaresPackage(name, pkg) })
		if len(declaring) == 1 {
			return declaring[0], nil
		}
		_, choices = p.modelFor(file)
	}
	if found == "" {
		return "", new(unbound(file.Line(1), noun, choices))
	}
	return found, nil
}

func (p *pass) declaresPackage(name, pkg string) bool {
	file := p.peekModel(name)
	if file == nil || !strings.Contains(file.Text, pkg) {
		return false
	}
	for e := range p.xml(file).All() {
		if (e.IsRoot() || e.Name == "eSubpackages" || e.TypeName("") == "Package") && e.Get("name").Text == pkg {
			return true
		}
	}
	return false
}
