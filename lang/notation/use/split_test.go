package use

import (
	"slices"
	"strings"
	"testing"
)

func TestALongTextIsSplitAsIfFromItsStart(t *testing.T) {
	half := strings.Repeat("class A end\nassociation R between A[1] A[1] role b end\n", 1000)
	for _, text := range []string{half + half, half + "/*" + half + "*/" + half,
		"class C attributes\n" + strings.Repeat("a : B\nassociation : B\n", 5000)} {
		if !slices.Equal(split(text), splitUpTo(text, len(text))) {
			t.Errorf("the two routes differ on a text of %d bytes", len(text))
		}
	}
}
