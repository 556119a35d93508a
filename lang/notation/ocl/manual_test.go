package ocl

import (
	"slices"
	"testing"

	"umlls/lang/core/expr"
)

func TestTheManualHasEveryOperationWithItsParameters(t *testing.T) {
	for chapter, table := range map[string]library{
		"value": anyLibrary, "type": classifierLibrary, "number": numberLibrary, "string": stringLibrary, "collection": collectionLibrary,
	} {
		for name, s := range table {
			i := slices.IndexFunc(manual()[chapter], func(e Entry) bool { return e.Name == name })
			if i < 0 || len(manual()[chapter][i].Parameters) != s.arity || manual()[chapter][i].Doc == "" {
				t.Errorf("the chapter %s does not describe %s with %d parameters", chapter, name, s.arity)
			}
		}
	}
	for _, name := range expr.LoopNames {
		if !slices.ContainsFunc(manual()["collection"], func(e Entry) bool { return e.Name == name }) {
			t.Errorf("the manual lacks the iterator %s", name)
		}
	}
}
