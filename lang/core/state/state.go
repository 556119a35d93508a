// Package state is the core's objects, attribute values and links, each with
// the place that made it. It stores and does not judge: a state may break any
// constraint. It must not know expressions, so derived properties are not here.
package state

import (
	"slices"
	"sync"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Cell is what an object holds for one attribute, or for one end at which it stands.
type Cell struct {
	Property *model.Property
	Value    value.Value
	Links    []*Link
	At       source.Span // the last change
}

// record is all that a state knows of one object.
type record struct {
	object *value.Object
	alive  bool
	link   *Link
	// cells is searched in a line: objects have few, and that beats a map in time and space.
	cells  []Cell
	states []*model.State
	// classes holds the most specific classes of an object that has been reclassified, and is nil for any other.
	classes []*model.Class
	epoch   int
}

func (r *record) cell(property *model.Property) *Cell {
	for i := range r.cells {
		if r.cells[i].Property == property {
			return &r.cells[i]
		}
	}
	return nil
}

// State is a set of objects. Several goroutines may read it at once.
type State struct {
	// Defaults, if set, holds what some attributes read as while they are unset. It is shared, and never changed.
	Defaults map[*model.Property]value.Value

	records []*record
	named   map[string]*value.Object
	byClass map[*model.Class][]*value.Object // living or not
	extents map[*model.Class]*value.Collection
	// extentsLock lets several goroutines read a state that no longer changes.
	extentsLock sync.Mutex
	// borrowsNames says that named and byClass still belong to the state that this is a fork of.
	borrowsNames bool

	destroyed, reclassified bool
	inserted                int
	journal                 journal
	// past is set in a view of an earlier moment: the records that have changed since.
	past map[int]*record
}

// New makes an empty state.
func New() *State {
	return &State{
		named:   map[string]*value.Object{},
		byClass: map[*model.Class][]*value.Object{},
		extents: map[*model.Class]*value.Collection{},
	}
}

var absent = &record{}

func (s *State) record(o *value.Object) *record {
	if o.ID >= len(s.records) {
		return absent
	}
	r := s.records[o.ID]
	if s.past != nil {
		if earlier, changed := s.past[o.ID]; changed {
			r = earlier
		}
	}
	if r.object != o {
		return absent
	}
	return r
}

// Alive reports whether an object is in the state.
func (s *State) Alive(o *value.Object) bool { return s.record(o).alive }

// HasDestroyed reports whether a value may still point at an object that is gone.
func (s *State) HasDestroyed() bool { return s.destroyed }

// Named finds an object by name, or gives nil.
func (s *State) Named(name string) *value.Object {
	if o := s.named[name]; o != nil && s.Alive(o) {
		return o
	}
	return nil
}

// Objects lists the objects in the order of their making.
func (s *State) Objects() []*value.Object {
	objects := make([]*value.Object, 0, len(s.records))
	for _, r := range s.records {
		if s.Alive(r.object) {
			objects = append(objects, r.object)
		}
	}
	return objects
}

// Extent is the set of the objects of a class and its descendants.
func (s *State) Extent(class *model.Class) *value.Collection {
	s.extentsLock.Lock()
	defer s.extentsLock.Unlock()
	if extent, known := s.extents[class]; known {
		return extent
	}
	var members []value.Value
	if s.reclassified {
		for _, o := range s.Objects() {
			if s.IsKindOf(o, class) {
				members = append(members, o)
			}
		}
	} else {
		for _, c := range class.Family() {
			for _, o := range s.byClass[c] {
				if s.Alive(o) {
					members = append(members, o)
				}
			}
		}
	}
	slices.SortFunc(members, value.Compare)
	s.extents[class] = value.Arranged(model.Set, members)
	return s.extents[class]
}

// Cells lists what an object holds. The caller must not change it.
func (s *State) Cells(o *value.Object) []Cell { return s.record(o).cells }

// Cell is what an object holds for a property; the zero Cell if that was never touched.
func (s *State) Cell(o *value.Object, property *model.Property) Cell {
	if cell := s.record(o).cell(property); cell != nil {
		return *cell
	}
	return Cell{}
}

// Value is the value of an attribute. For a many-valued one it is never null.
func (s *State) Value(o *value.Object, attribute *model.Property) value.Value {
	if cell := s.record(o).cell(attribute); cell != nil && cell.Value != nil {
		return cell.Value
	}
	if v := s.Defaults[attribute]; v != nil {
		return v
	}
	if of, ok := attribute.Type.(*model.Collection); ok && attribute.ManyValued() {
		return value.Arranged(of.Kind, nil)
	}
	return nil
}

// MachineStates lists the states that an object is in, each after the one around it.
func (s *State) MachineStates(o *value.Object) []*model.State { return s.record(o).states }
