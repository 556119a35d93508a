package analysis

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"umlls/lang/source"
)

// otherNotations holds, by ending, the modelling notations that umlls knows of and does not read.
var otherNotations = map[string]string{
	".invs": "USE's invariant files", ".assl": "ASSL", ".testsuite": "USE's test suites",
	".oclinecore": "OCLinEcore", ".oclstdlib": "OCL libraries", ".emf": "Emfatic", ".xcore": "Xcore", ".km3": "KM3", ".emof": "EMOF",
	".puml": "PlantUML", ".plantuml": "PlantUML", ".pu": "PlantUML", ".mmd": "Mermaid", ".mermaid": "Mermaid",
	".mdj": "StarUML's files", ".zargo": "ArgoUML's files", ".mdzip": "MagicDraw's files", ".mdxml": "MagicDraw's files",
	".eap": "Enterprise Architect's files", ".eapx": "Enterprise Architect's files", ".qea": "Enterprise Architect's files",
	".emx": "Rational's files", ".uml2": "UML2 1.x", ".qvto": "QVT", ".qvtr": "QVT", ".etl": "Epsilon", ".evl": "Epsilon",
}

// skipFile names a file or folder that a search passes over. An editor is not told, since nobody has given it that.
func (p *pass) skipFile(name, format string, args ...any) {
	if !p.Editor {
		nowhere := source.NewFile(name, "").Span(0, 0)
		p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, source.Skipf(nowhere, format, args...))
	}
}

// passOver names what a search meets and does not read, if that may well hold a model.
func (p *pass) passOver(name string, entry fs.DirEntry) {
	ending := strings.ToLower(path.Ext(name))
	switch {
	case otherNotations[ending] != "":
		p.skipFile(name, "this file is not checked, because umlls does not read %s", otherNotations[ending])
	case entry.Type()&fs.ModeSymlink != 0:
		if len(p.filesIn(name)) > 0 {
			p.skipFile(name, "this folder is not searched, because it is a symbolic link; name it to have it checked")
		}
	case entry.Type().IsRegular():
		p.others[ending] = append(p.others[ending], name)
	}
}

// skipUnreadXMI names the files that hold XMI under another ending. It opens only those that end in `.xml` or `.model`
// or, as the editors that EMF generates have it, in the name of a package.
func (p *pass) skipUnreadXMI() {
	endings := []string{".xml", ".model"}
	for _, loaded := range p.now.models {
		for _, pkg := range loaded.model.Packages {
			if loaded.ecore != nil {
				endings = append(endings, "."+strings.ToLower(pkg.Name))
			}
		}
	}
	for ending, names := range p.others {
		if !slices.Contains(endings, ending) {
			continue
		}
		for _, name := range names {
			if p.now.files[name] == nil && p.startsAsXMI(name) {
				p.skipFile(name, "this file is not checked, because umlls reads XMI only from files that end in `.xmi`, `.uml` or `.ecore`")
			}
		}
	}
}

// xmiHead is how far into a file its root's namespaces are looked for.
const xmiHead = 2048

func (p *pass) startsAsXMI(name string) bool {
	file, err := p.fsys.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, xmiHead))
	return strings.Contains(string(head), "xmlns:xmi=") || strings.Contains(string(head), "xmi.version=")
}
