package names

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

//go:embed library.txt
var libraryText string

var libraryFile = sync.OnceValue(func() *source.File { return source.NewFile("Alf standard library", libraryText) })

// libraryUnits holds each unit of the library by its qualified name. A unit is parsed when some model first needs it.
var libraryUnits = sync.OnceValue(func() map[string]func() syntax.Placed { return unitsIn(libraryFile()) })

func unitsIn(file *source.File) map[string]func() syntax.Placed {
	units, offset := map[string]func() syntax.Placed{}, 0
	for _, text := range strings.SplitAfter(file.Text, "\n\n") {
		name, _, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
		piece := source.Piece{File: file, Offset: offset}
		units[name] = sync.OnceValue(func() syntax.Placed { return syntax.Placed{Tree: syntax.ParseUnit(text), Piece: piece} })
		offset += len(text)
	}
	return units
}

func (s *Space) readLibrary() {
	for _, member := range libraryUnits()["Root"]().List[0].Namespace.Body.List {
		s.Declare(s.library, Declaration{member, libraryUnits()["Root"]().Piece})
	}
}

func (s *Space) readLibraryUnit(e *Element) {
	name := strings.Join(e.Path(), "::")
	read := libraryUnits()[name]
	if s.Running && runningUnits()[name] != nil {
		read = runningUnits()[name]
	}
	unit := read()
	e.Subunit = Declaration{unit.List[0], unit.Piece}
	e.enter(unit)
	s.define(e)
	for _, member := range e.Members {
		if member.Kind == DataType && e.Name == "PrimitiveTypes" {
			member.CoreType = map[string]model.Type{
				"Boolean": model.Boolean, "Integer": model.Integer, "Real": model.Real, "String": model.String,
				"UnlimitedNatural": model.UnlimitedNatural, "Natural": model.Integer, "BitString": model.Integer,
			}[member.Name]
		}
	}
}

func (s *Space) libraryPackage(name string) *Element {
	return s.library.Own("Alf")[0].Own("Library")[0].Own(name)[0]
}

var implicitImports = []string{"PrimitiveTypes", "CollectionFunctions", "PrimitiveBehaviors", "BasicInputOutput", "CollectionClasses"}

// implicit lists the packages whose names every unit can use.
func (s *Space) implicit() []*Element {
	packages := []*Element{s.library.Own("PrimitiveTypes")[0], s.library.Own("FoundationalModelLibrary")[0].Own("BasicInputOutput")[0]}
	for _, name := range implicitImports {
		packages = append(packages, s.libraryPackage(name))
	}
	return packages
}

func (s *Space) inLibrary(name string, wanted Wanted) []Ref {
	found := wanted.filter(Ref{Element: s.library}.Inherited(name))
	// The text is searched first, so that a name which is not there has no unit parsed.
	if len(found) > 0 || !strings.Contains(libraryText, " "+name) {
		return found
	}
	for _, implicit := range implicitImports {
		if len(found) == 0 && (implicit != "CollectionFunctions" || strings.Contains(libraryText, "activity "+name+"<T>")) {
			found = wanted.filter(Ref{Element: s.libraryPackage(implicit)}.members(name, map[*Element]bool{}))
		}
	}
	return found
}

// BuiltIn is a primitive type.
func (s *Space) BuiltIn(name string) Ref {
	found, known := s.builtIn[name]
	if !known {
		found = s.inLibrary(name, Types)[0]
		s.builtIn[name] = found
	}
	return found
}

// CollectionFunction is one of the library's functions on sequences.
func (s *Space) CollectionFunction(name string) []Ref {
	return Ref{Element: s.libraryPackage("CollectionFunctions")}.Inherited(name)
}

// Function is a function on sequences, as it is called after `->`.
type Function struct {
	Name, Result string
	Parameters   []string
	// InPlace marks one that changes the sequence.
	InPlace bool
}

var functionLines = sync.OnceValue(func() [][]string {
	return regexp.MustCompile(`activity (\w+)<T>\((in|inout) seq1?: T\[\*\][^,)]*(?:, (.*))?\)(?:: (.*))?;`).FindAllStringSubmatch(libraryText,
		-1)
})

// SequenceFunctions lists the library's functions on a sequence whose members are of a type.
func SequenceFunctions(member string) []Function {
	var functions []Function
	plain := strings.NewReplacer("in ", "", "T", member, " sequence", "")
	for _, parts := range functionLines() {
		f := Function{Name: parts[1], InPlace: parts[2] == "inout", Result: plain.Replace(parts[4])}
		if parts[3] != "" {
			f.Parameters = strings.Split(plain.Replace(parts[3]), ", ")
		}
		functions = append(functions, f)
	}
	return functions
}
