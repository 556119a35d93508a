package constraint

import "slices"

// Minimal gives a part of a list that still suffices, and from which no member can be left out. The whole list must suffice.
// It halves, after Junker's QuickXplain, so a few members of a long list cost few tests.
func Minimal[T any](list []T, suffices func([]T) bool) []T {
	var shrink func(kept, open []T, keptIsNew bool) []T
	shrink = func(kept, open []T, keptIsNew bool) []T {
		if len(open) == 0 || keptIsNew && suffices(kept) {
			return nil
		}
		if len(open) == 1 {
			return open
		}
		first, second := open[:len(open)/2], open[len(open)/2:]
		ofSecond := shrink(slices.Concat(kept, first), second, true)
		ofFirst := shrink(slices.Concat(kept, ofSecond), first, len(ofSecond) > 0)
		return slices.Concat(ofFirst, ofSecond)
	}
	found := shrink(nil, list, true)
	// A test that gives up on larger lists can mislead the halving.
	if len(found) < len(list) && !suffices(found) {
		return list
	}
	return found
}
