package names

import "umlls/lang/core/model"

// collectionKinds holds the kind of collection that the objects of each library class have as their contents.
var collectionKinds = map[string]model.Kind{
	"Collection": model.Sequence, "List": model.Sequence, "Queue": model.Sequence, "Deque": model.Sequence,
	"Set": model.Set, "OrderedSet": model.OrderedSet, "Bag": model.Bag, "Map": model.Set,
}

// IsCollection reports whether the type is one of the library's collection classes, which an analysis knows by their contents.
func (r Ref) IsCollection() bool {
	if !r.Is(Class) || !r.InLibrary || r.Running() {
		return false
	}
	_, listed := collectionKinds[r.Name]
	return listed
}

// IsEntry reports whether the type is that of the entries of a Map.
func (r Ref) IsEntry() bool {
	return r.Is(DataType) && r.InLibrary && r.Owner.Name == "Map" && !r.Running()
}

// EntryParts gives the core's name for each attribute of a map's entry.
var EntryParts = map[string]string{"key": model.MapKey, "value": model.MapValue}

// MemberType is the type of the members of a collection object, such as a List<T>.
func MemberType(of Ref) (Ref, bool) {
	if of.Is(Class) {
		for _, op := range of.Inherited("toSequence") {
			if op.Kind == Operation && op.Result != nil && len(op.Parameters) == 0 {
				return op.Member(op.Result).Type().Of, true
			}
		}
	}
	return Ref{}, false
}

// Contents is the core's type for what an object of a collection class holds. It is nil for any other type,
// and for a collection of collection objects, which are told apart by identity and not by what they hold.
func (r Ref) Contents() *model.Collection {
	if !r.IsCollection() {
		return nil
	}
	r.load()
	var arguments []model.Type
	for _, parameter := range r.Templates {
		argument := r.Argument(parameter)
		if argument.IsCollection() || argument.IsBroken() {
			return nil
		}
		arguments = append(arguments, argument.InCore())
	}
	if r.Name == "Map" {
		return model.MapOf(arguments[0], arguments[1]).(*model.Collection)
	}
	return &model.Collection{Kind: collectionKinds[r.Name], Member: arguments[0]}
}

// libraryInCore is the core's type for a collection class or a map's entry, or nil.
func (r Ref) libraryInCore() model.Type {
	if r.IsEntry() {
		if entries := r.Member(r.Owner).Contents(); entries != nil {
			return entries.Member
		}
	}
	if contents := r.Contents(); contents != nil {
		return contents
	}
	return nil
}

// HoldsContents reports whether there is at most one value, which the core has as the collection of its contents.
func (t Typed) HoldsContents() bool { return !t.Many() && t.Of.Contents() != nil }

// CoreMultiplicity counts the values as the core does, where those of a collection object are its members.
// It is nil for a collection object that may be missing, since only then can a collection be null.
func (t Typed) CoreMultiplicity() model.Multiplicity {
	switch {
	case !t.HoldsContents():
		return t.Multiplicity()
	case t.Lower == 0:
		return nil
	}
	return model.Multiplicity{{Upper: model.Many}}
}
