package names

import (
	_ "embed"
	"sync"

	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// runningText has the units of the library that a run needs with their bodies. They take the place of those in libraryText.
//
//go:embed running.txt
var runningText string

// RunningText is the file of the library's bodies.
var RunningText = sync.OnceValue(func() *source.File { return source.NewFile("Alf standard library", runningText) })

var runningUnits = sync.OnceValue(func() map[string]func() syntax.Placed { return unitsIn(RunningText()) })

// NewRunningSpace is like NewSpace, for a model that is to be run. In it a collection class is a class like any other,
// and all values keep their order.
func NewRunningSpace(units []syntax.Placed, report *source.Report) *Space {
	s := NewSpace(units, report)
	s.Running = true
	return s
}

// Running reports whether the element belongs to a model that is to be run.
func (e *Element) Running() bool { return e != nil && e.space != nil && e.space.Running }

// RunningLibrary lists the library's classifiers and their members, each after its owner.
func (s *Space) RunningLibrary() (all []*Element) {
	var add func(*Element)
	add = func(owner *Element) {
		owner.load()
		for _, member := range owner.Members {
			all = append(all, member)
			add(member)
		}
	}
	foundation := s.library.Own("FoundationalModelLibrary")[0]
	add(foundation.Own("Common")[0])
	add(foundation.Own("BasicInputOutput")[0])
	add(s.libraryPackage("BasicInputOutput"))
	add(s.libraryPackage("CollectionClasses"))
	return all
}

// Console is the package that has the bodies for input and output, in a running space.
func (s *Space) Console() *Element { return s.libraryPackage("BasicInputOutput").Own("the console")[0] }
