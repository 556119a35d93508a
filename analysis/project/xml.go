package project

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// neverXML holds the commonest endings in a repository, whose files are not worth opening.
var neverXML = strings.Fields(`.java .class .jar .xtend .kt .scala .c .h .cpp .hpp .cs .go .py .rs .js .ts .tsx .jsx .sh .bat .css .html
	.md .txt .json .yml .yaml .toml .properties .mf .png .jpg .jpeg .gif .svg .ico .pdf .zip .gz .o .so .dll .exe .xsd .exsd`)

func mayBeXML(name string) bool { return !slices.Contains(neverXML, notation.Extension(name)) }

// RootOf reads just the start of a file. It gives the zero Root if that is not XML.
func RootOf(disk fs.FS, name string) xmi.Root {
	if info, err := fs.Stat(disk, name); err != nil || !info.Mode().IsRegular() || !mayBeXML(name) {
		return xmi.Root{}
	}
	file, err := disk.Open(name)
	if err != nil {
		return xmi.Root{}
	}
	defer func() { _ = file.Close() }()
	return xmi.FirstRoot(file)
}

const rootQuery = "XML root"

func (r Reader) rootOf(name string) xmi.Root {
	return input(r, rootQuery, name, func(r Reader, name string) xmi.Root { return RootOf(r.project.Disk, name) }, same)
}

// byRoots finds the notation that some roots show, for a file whose ending does not tell. It gives nil if they show none.
func (r Reader) byRoots(roots ...xmi.Root) *notation.Notation {
	for _, n := range r.project.Notations {
		if n.OwnsRoot != nil && slices.ContainsFunc(roots, func(root xmi.Root) bool { return n.OwnsRoot(root.Namespace, root.Name) }) {
			return n
		}
	}
	return nil
}

// ofOtherEnding finds the notation of a file whose ending is no notation's. What is no model may be the state of one.
func (r Reader) ofOtherEnding(name string) *notation.Notation {
	root := r.rootOf(name)
	if n := r.byRoots(root); n != nil {
		return n
	}
	// Without XMI's mark, only the capital of a class's name speaks for it.
	mayBeState := root.InXMI || strings.IndexFunc(root.Name, unicode.IsUpper) == 0
	if i := slices.IndexFunc(r.project.Notations, holdsXMLStates); i >= 0 && root.Namespace != "" && mayBeState {
		if otherNotations[notation.Extension(name)] == "" {
			return r.project.Notations[i]
		}
	}
	return cmp.Or(r.recognised(name), notation.Foreign)
}

func holdsXMLStates(n *notation.Notation) bool { return n.XML && n.HoldsState }

// instances is what has come of the XML files that a search has met under other endings.
type instances struct {
	files []string
	notes []source.Diagnostic
}

// instances takes the files whose root is in the namespace of some metamodel. To look for that is no part of the discovery,
// since it goes through the files that have been found.
func (r Reader) instances() instances {
	return Derived(r, "instances", "", func(r Reader, _ string) (found instances) {
		met := r.discovered().xml
		for _, name := range slices.Sorted(maps.Keys(met)) {
			root := met[name]
			skip := func(format string, args ...any) {
				found.notes = append(found.notes, source.Skipf(nowhereIn(name), "this file is not checked, because "+format, args...))
			}
			switch known := r.declaring(path.Dir(name), root.Namespace) != ""; {
			case known && !root.InXMI:
				skip("it is XML in the namespace `%s`, and umlls reads the objects of a metamodel only from XMI", root.Namespace)
			case known && r.Problem(name) != nil:
				skip("it %v", r.Problem(name))
			case known:
				found.files = append(found.files, name)
			case root.InXMI && !notation.URI(root.Namespace).IsEclipses():
				skip("no metamodel in the repository has the nsURI `%s`", root.Namespace)
			}
		}
		return found
	})
}
