package project

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"strings"

	"umlls/lang/notation"
	"umlls/lang/source"
)

// otherNotations holds, by ending, the modelling notations that umlls knows of and does not read.
var otherNotations = map[string]string{
	".invs": "USE's invariant files", ".assl": "ASSL", ".testsuite": "USE's test suites",
	".oclstdlib": "OCL libraries", ".emf": "Emfatic", ".xcore": "Xcore", ".km3": "KM3", ".emof": "EMOF",
	".zargo": "ArgoUML's files", ".mdzip": "MagicDraw's files", ".mdxml": "MagicDraw's files",
	".eap": "Enterprise Architect's files", ".eapx": "Enterprise Architect's files", ".qea": "Enterprise Architect's files",
	".emx": "Rational's files", ".uml2": "UML2 1.x", ".qvto": "QVT", ".qvtr": "QVT", ".etl": "Epsilon", ".evl": "Epsilon",
}

// skip names a file or folder that a search passes over. An editor is not told, since nobody has given it that.
func (s search) skip(name, format string, args ...any) {
	if !s.request().Editor {
		s.skipped[name] = fmt.Sprintf(format, args...)
	}
}

// passOver names what a search meets and does not read, if that may well hold a model.
func (s search) passOver(name string, entry fs.DirEntry) {
	ending := notation.Extension(name)
	switch {
	case otherNotations[ending] != "":
		s.skip(name, "this file is not checked, because umlls does not read %s", otherNotations[ending])
	case entry.Type()&fs.ModeSymlink != 0:
		if len(s.FilesIn(name)) > 0 {
			s.skip(name, "this folder is not searched, because it is a symbolic link; name it to have it checked")
		}
	case entry.Type().IsRegular():
		s.others[ending] = append(s.others[ending], name)
	}
}

// UnreadXMI names the files that hold XMI under another ending. It opens only those that end in `.xml` or `.model`,
// or as the states of some model do. It looks at the disk, so no query may call it.
func (r Reader) UnreadXMI(subjects iter.Seq[notation.Subject]) (notes []source.Diagnostic) {
	others := r.discovered().others
	if len(others) == 0 {
		return nil
	}
	endings := map[string]bool{".xml": true, ".model": true}
	read := map[string]*source.File{}
	for subject := range subjects {
		maps.Copy(read, subject.Base().Inputs)
		if m, ok := subject.(*notation.Model); ok {
			for _, ending := range m.Endings {
				endings[ending] = true
			}
		}
	}
	for ending := range endings {
		for _, name := range others[ending] {
			if read[name] == nil && startsAsXMI(r.project.Disk, name) {
				notes = append(notes, source.Skipf(nowhereIn(name),
					"this file is not checked, because umlls reads XMI only from files that end in `.xmi`, `.uml` or `.ecore`"))
			}
		}
	}
	return notes
}

// xmiHead is how far into a file its root's namespaces are looked for.
const xmiHead = 2048

func startsAsXMI(disk fs.FS, name string) bool {
	file, err := disk.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, xmiHead))
	return strings.Contains(string(head), "xmlns:xmi=") || strings.Contains(string(head), "xmi.version=")
}
