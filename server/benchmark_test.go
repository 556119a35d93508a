package server

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkEditToDiagnostics times one keystroke, from didChange to the publication for its version.
func BenchmarkEditToDiagnostics(b *testing.B) {
	for _, objects := range []int{10, 1000, 10000} {
		var state strings.Builder
		state.WriteString(freePen)
		for i := 1; i < objects; i++ {
			fmt.Fprintf(&state, "!new Item('i%d')\n!i%[1]d.name := 'Item'\n!i%[1]d.price := %[1]d\n", i)
		}
		b.Run(fmt.Sprintf("objects=%d", objects), func(b *testing.B) {
			e := launch(b, files{"w/shop.use": shop})
			e.open(stateURI, "soil", state.String())
			e.diagnostics(stateURI, 1)
			for version := 2; b.Loop(); version++ {
				// The pen's price goes from 0 to 1 and back, so the violation comes and goes.
				price := 1 - version%2
				e.change(stateURI, version, replace(span(2, 14, 2, 15), fmt.Sprint(price)))
				if found := e.diagnostics(stateURI, version); len(found) != 1-price {
					b.Fatalf("price %d gives %+v", price, found)
				}
				e.unread = nil
			}
		})
	}
}
