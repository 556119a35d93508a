package notation

import (
	"context"
	"errors"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// ErrMissing completes a sentence that starts with a file.
var ErrMissing = errors.New("does not exist")

// Host is the workspace, as a front end sees it. It notes what it is asked, and runs the front end again only
// when one of its answers changes. So a front end must learn all that it needs here. It serves one goroutine.
type Host interface {
	context.Context
	Files
	Models

	// Remember and Keep serve the functions of the same names.
	Remember(name string, key any, compute func(Host) any) any
	Keep(name string, key any, create func() any) any

	// Editor says that references and hints are wanted.
	Editor() bool
	// Parsed counts declarations and commands that had to be parsed.
	Parsed(count int)
}

// Files finds and reads files. Paths are those of the workspace's fs.FS.
type Files interface {
	// File gives a file's text. The error completes a sentence that starts with the file.
	File(name string) (*source.File, error)
	// Problem gives just that error, and so does not depend on the text.
	Problem(name string) error
	// Notation goes by a file's ending and by its content.
	Notation(name string) *Notation
	// Resolve finds the path that a file means by a relative or absolute one.
	Resolve(from, name string) string
	// Locate finds the file that another means by a path, an nsURI or a `platform:` URI, or gives "".
	Locate(from, uri string) string
	// Missing says that Locate has found no file that can be read.
	Missing(from, uri string, at source.Span) source.Diagnostic
	// ByName and ByNamespace search the whole project around a file, for notations that name no paths.
	ByName(from, name string) string
	ByNamespace(from, uri string) string
	// FilesIn lists, in order, the files in a folder that are of some notation.
	FilesIn(folder string) []string
	// Nearest lists the files that fit, of the smallest neighbourhood of a file that has one. The widest is its repository.
	Nearest(from string, fits func(name string) bool) []string
	// Included lists what Notation.Includes gives for a file.
	Included(name string) []string
	// SearchPath lists the further folders in which a file's names are looked for.
	SearchPath(from string) []string
	// Requested lists the files that are to be checked, and Named reports whether the request names one itself.
	Requested() []string
	Named(name string) bool
}

// Models finds and loads models.
type Models interface {
	// ModelFor finds the model of a file that names none. If it gives "", choices are the models that it could be.
	ModelFor(name string) (found string, choices []string)
	// Model gives the model that a file declares or is a unit of, with the parts that the request has for it.
	Model(name string) *Model
	// Metamodel gives that model with all the parts beside it. Each tag gives a copy with classes of its own.
	Metamodel(name, tag string) *Model
	// PartsBeside lists those parts.
	PartsBeside(name string) []string
	// Build makes a model of some parts, whose classes a function declares.
	Build(file *source.File, parts []string, declare func(Host, *Model)) *Model
	// Validate checks a state.
	Validate(Validation) []source.Diagnostic
}

// Validation is a state to check.
type Validation struct {
	Model *model.Model
	State *state.State
	File  *source.File
	// Doubtful reports whether a property may not be what the state says, so that nothing is to be blamed on it.
	Doubtful func(Reading) bool
	// Exempt, if set, reports whether an object is only there to be read.
	Exempt func(*value.Object) bool
	// Identified says that the front end has compared the identifiers itself, since they count file by file.
	Identified bool
	// Reuse says that this is the file's one state, so that the check can take over from that of its last version.
	Reuse bool
}

// Reading is a property of an object that a violation rests on.
type Reading struct {
	// Name is "object.property".
	Name     string
	Object   *value.Object
	Property string
	// Association is set for a role, and Unset for an attribute that nothing gave a value.
	Association *model.Association
	Unset       bool
}

// Remember gives the result of a computation, which runs again only when something that it asked the host has changed.
// The computation must use nothing but its two arguments.
func Remember[K comparable, V any](h Host, name string, key K, compute func(Host, K) V) V {
	return h.Remember(name, key, func(h Host) any { return compute(h, key) }).(V)
}

// Keep gives a value that is the same each time, in which a computation can leave what speeds up its next run.
func Keep[V any](h Host, name string, key any) *V {
	return h.Keep(name, key, func() any { return new(V) }).(*V)
}

// IsModel reports whether a file declares classes.
func IsModel(h Host, name string) bool { return h.Notation(name).Declare != nil }

// IsBelow reports whether a file lies in a folder or below it.
func IsBelow(name, folder string) bool { return folder == "." || strings.HasPrefix(name, folder+"/") }

// WithoutFragment cuts a URI at its `#`.
func WithoutFragment(uri string) string {
	before, _, _ := strings.Cut(uri, "#")
	return before
}
