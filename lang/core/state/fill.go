package state

import "umlls/lang/core/value"

// Fill gives a new object all its attribute values at once, and takes the slice for its own.
func (s *State) Fill(o *value.Object, cells []Cell) { s.writable(o).cells = cells }
