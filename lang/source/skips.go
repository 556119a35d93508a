package source

import (
	"fmt"
	"slices"
	"strings"
)

// Skipf makes the note that something is passed over. What changes an answer that is still given deserves a
// warning with the same code instead.
func Skipf(at Span, format string, args ...any) Diagnostic {
	return Diagnostic{Span: at, Severity: Information, Code: Unsupported, Message: fmt.Sprintf(format, args...)}
}

// SkipNamed makes the note that something with a name is not checked. The reason must fit several names too.
func SkipNamed(at Span, name, reason string) Diagnostic {
	return SkipPart(at, "", name, reason)
}

// SkipPart is SkipNamed for a part of what has the name, such as "the body of".
func SkipPart(at Span, part, name, reason string) Diagnostic {
	d := Skipf(at, "%s%s%s%s", skipOpening, strings.TrimLeft(part+" "+name, " "), skipBecause, reason)
	d.Subject = name
	return d
}

const (
	skipOpening = "umlls does not check "
	skipBecause = ", because "
	// maxFoldedNames is how many names a folded note spells out.
	maxFoldedNames = 10
)

// Skips reports whether a diagnostic names something that was given and is not checked.
func (d Diagnostic) Skips() bool {
	return d.Code == Unsupported || d.Code == Unreadable || d.Code == NotEvaluable
}

// IsSkipNote reports whether a diagnostic says only what was not checked, and finds no fault.
func (d Diagnostic) IsSkipNote() bool { return d.Skips() && d.Severity == Information }

// FoldSkips makes one of the notes of a file that differ only in what they name, for a person to read.
func FoldSkips(list []Diagnostic) []Diagnostic {
	type wording struct {
		file          *File
		before, after string
	}
	var folded []Diagnostic
	first, names := map[wording]int{}, map[wording][]string{}
	for _, d := range list {
		before, after, named := strings.Cut(d.Message, d.Subject+skipBecause)
		if !d.IsSkipNote() || d.Subject == "" || !named {
			folded = append(folded, d)
			continue
		}
		key := wording{d.Span.File, before, skipBecause + after}
		if i, seen := first[key]; seen {
			folded[i] = folded[i].See(d.Span, "%s", d.Subject)
		} else {
			first[key] = len(folded)
			folded = append(folded, d)
		}
		if !slices.Contains(names[key], d.Subject) {
			names[key] = append(names[key], d.Subject)
		}
	}
	for key, i := range first {
		folded[i].Message = key.before + List(names[key], "and", maxFoldedNames) + key.after
	}
	return folded
}
