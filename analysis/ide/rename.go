package ide

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"umlls/analysis/check"
	"umlls/analysis/fix"
	"umlls/analysis/ide/index"
	"umlls/analysis/project"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// Renamable finds the name at a place, without its quotes or qualifier. The error says why it cannot be changed.
func (s Features) Renamable(cursor source.Span) (index.Use, error) {
	use, found := s.Index().At(cursor)
	if !found {
		return use, errors.New("there is no name of the model here")
	}
	switch _, spelt := nameIn(use.Declared, use.Name); {
	case !s.Opens(use.Declared):
		return use, fmt.Errorf("`%s` belongs to a built-in library", use.Name)
	case s.isElement(use):
		return use, fmt.Errorf("`%s` is only what umlls calls this element; change the attribute's value instead", use.Name)
	case use.Kind == source.KindPackage && !s.notationOf(use.Path).Renaming.Packages:
		return use, fmt.Errorf("other files find `%s` by its name or address, so umlls does not rename it", use.Name)
	case !spelt && !s.isImplicitRole(use.Entity):
		return use, fmt.Errorf("`%s` is a name that no declaration writes, so there is nothing to change", use.Name)
	}
	if use.Span, found = nameIn(use.Span, use.Name); !found {
		return use, fmt.Errorf("this only refers to the %s `%s`; rename it where its name is written", use.Kind, use.Name)
	}
	return use, nil
}

// RenameRequest is a new name for the one at a place.
type RenameRequest struct {
	At   source.Span
	Name string
	// MayMove allows an Alf unit's file to follow its name.
	MayMove bool
}

// Renaming is some edits, and then the new paths of some files by their old ones.
type Renaming struct {
	Edits []source.Edit
	Moves map[string]string
}

// Rename changes a name everywhere. It checks the changed text, and refuses if that has a new error or if any
// name in it would stand for something else. The request is the one that gave the snapshot.
func (s Features) Rename(ctx context.Context, checker *check.Checker, request project.Request, wanted RenameRequest) (*Renaming, error) {
	use, err := s.Renamable(wanted.At)
	name := wanted.Name
	switch {
	case err != nil || name == use.Name:
		return &Renaming{}, err
	case !scan.IsName(name) && (scan.IsName(use.Name) || name == "" || strings.ContainsAny(name, "'\"\\<&\r\n")):
		// A name that needs quotes already has them wherever it is used.
		return nil, fmt.Errorf("`%s` is no name: a name is made of letters, digits and `_`, and starts with no digit", name)
	}
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("`%s` cannot be renamed to `%s`: %s", use.Name, name, fmt.Sprintf(format, args...))
	}
	uses := s.Index().All()
	if unread := s.unreadMention(use.Entity, uses); unread.Known() {
		return nil, refuse("an error keeps umlls from telling what `%s` means at %s; mend that first", use.Name, placeOf(unread))
	}
	edits := s.renamingEdits(uses, use.Entity, name)
	renaming := &Renaming{Edits: edits, Moves: map[string]string{}}
	request.Overlay = maps.Collect(maps.All(request.Overlay))
	request.Removed = map[string]bool{}
	stuck := false
	for file, text := range fix.Texts(source.Fix{Edits: edits}) {
		target := s.pathAfter(file, text)
		if target == file.Path || !wanted.MayMove {
			stuck = stuck || target != file.Path
			request.Overlay[file.Path] = text
			continue
		}
		if s.File(target) != nil {
			return nil, refuse("there is a file %s already", path.Base(target))
		}
		delete(request.Overlay, file.Path)
		request.Overlay[target] = text
		request.Removed[file.Path] = true
		renaming.Moves[file.Path] = target
	}
	// A rename can change which files belong together, so it is tried on the whole request.
	after, err := checker.Check(ctx, request)
	if err != nil {
		return nil, err
	}
	if reason := s.objection(Features{after}, renaming, use, name, stuck); reason != "" {
		return nil, refuse("%s", reason)
	}
	return renaming, nil
}

// pathAfter is where a file belongs once its text has changed.
func (s Features) pathAfter(file *source.File, text string) string {
	if follow := s.notationOf(file.Path).Renaming.PathAfter; follow != nil {
		return follow(file, text)
	}
	return file.Path
}

// isElement reports whether a name is that of an object in XML, which is a value there and no declaration.
func (s Features) isElement(use index.Use) bool {
	return use.Kind == source.KindObject && s.notationOf(use.Path).XML
}

func placeOf(at source.Span) string {
	if !at.Known() {
		return "a built-in library"
	}
	return fmt.Sprintf("%s:%d", at.File.Name(), at.Line())
}

// isTextError tells an error in how a text is written from a finding about what it says.
func isTextError(d source.Diagnostic) bool {
	return slices.Contains([]source.Code{source.Syntax, source.Unresolved, source.Type,
		source.WellFormedness, source.CommandFailed}, d.Code) &&
		(d.Severity == source.Error || d.Code == source.Unresolved)
}

// unreadMention finds the entity's name in a file with errors, where nothing is known of it. A rename would leave it behind.
func (s Features) unreadMention(e index.Entity, uses []index.Use) source.Span {
	faulty := s.straysNear(e, uses)
	for subject := range s.Subjects() {
		if !subject.Base().Reads(e.Path) {
			continue
		}
		for _, d := range subject.Base().Report.Diagnostics {
			// A command that fails for any reason hides what later ones do with its objects.
			hides := isTextError(d) || d.Code == source.Limit || s.notationOf(d.Span.File.Path).Includes != nil
			if hides && d.Severity == source.Error && (e.Kind != source.KindVariable || d.Span.File.Path == e.Path) {
				faulty[d.Span.Outer().File] = true
			}
		}
	}
	known := map[source.Span]bool{}
	for _, use := range uses {
		if at, ok := nameIn(use.Span, e.Name); ok && faulty[at.File] {
			known[at] = true
		}
	}
	for _, file := range s.Files() {
		if !faulty[file] {
			continue
		}
		for i, text := 0, s.sketchOf(file); text != nil && i < len(text.Tokens); i++ {
			at, spelt := nameIn(text.Span(i), e.Name)
			if spelt && writesName(text, i, e.Name) && !known[at] && (e.Kind != source.KindVariable || !text.IsFeature(i)) {
				return text.Span(i)
			}
		}
	}
	return source.Span{}
}

// writesName reports whether a token is a name, bare or in the quotes that Alf and OCL allow.
func writesName(text *sketch.Text, i int, name string) bool {
	word := text.Word(i)
	return word == name || word == "_'"+name+"'" || text.QuotedNames && word == "'"+name+"'"
}

// straysNear finds the files in an entity's folder or below it that have found no model, and so may be meant for the entity's.
func (s Features) straysNear(e index.Entity, uses []index.Use) map[*source.File]bool {
	strays := map[*source.File]bool{}
	if e.Kind == source.KindVariable || e.Kind == source.KindObject {
		return strays
	}
	folder, _ := path.Split(e.Path)
	for _, d := range s.Found() {
		if d.Code == source.Unresolved && d.Severity == source.Error && d.Span.Known() && strings.HasPrefix(d.Span.File.Path, folder) {
			strays[d.Span.File] = true
		}
	}
	for _, use := range uses {
		if use.Path != use.Span.File.Path || use.Kind == source.KindClass {
			delete(strays, use.Span.File)
		}
	}
	return strays
}
