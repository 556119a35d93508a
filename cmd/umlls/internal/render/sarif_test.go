package render

import (
	"strings"
	"testing"

	"umlls/lang/source"
)

func TestALongLogKeepsItsErrorsAndSaysWhatItLeavesOut(t *testing.T) {
	file := source.NewFile("long.soil", strings.Repeat(" ", maxResults+3))
	var all []source.Diagnostic
	for i := range maxResults + 2 {
		all = append(all, source.Warningf(file.Span(i, i), source.MayViolate, "early"))
	}
	all = append(all, source.Errorf(file.Span(len(all), len(all)), source.Syntax, "late"))
	kept, omitted := withinLimit(all)
	if len(kept) != maxResults || kept[len(kept)-1].Message != "late" || !strings.Contains(omitted, "leaves out 3 warnings") {
		t.Errorf("%d are kept, up to %q, and %s", len(kept), kept[len(kept)-1].Message, omitted)
	}
}
