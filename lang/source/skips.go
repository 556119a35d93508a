package source

import (
	"fmt"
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
)

// Skips reports whether a diagnostic names something that was given and is not checked.
func (d Diagnostic) Skips() bool {
	return d.Code == Unsupported || d.Code == Unreadable || d.Code == NotEvaluable
}

// IsSkipNote reports whether a diagnostic says only what was not checked, and finds no fault.
func (d Diagnostic) IsSkipNote() bool { return d.Skips() && d.Severity == Information }
