package project

import (
	"fmt"
	"io/fs"

	"umlls/lang/notation"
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
	}
}
