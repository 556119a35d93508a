package contract

import (
	"cmp"
	"maps"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// maxNodes bounds the postconditions with their `let`s and queries written out, which can double them at every level.
const maxNodes = 20_000

// reader finds what the postconditions name.
type reader struct {
	*Contract
	// loops are those around the expression at hand, and entered the queries and derivations.
	loops   []binding
	entered []*model.Code
	// recursive holds the code that has been found within itself.
	recursive []*model.Code
	nodes     int
}

// binding is a variable that runs over a collection.
type binding struct {
	variable *model.Variable
	over     expr.Expr
}

// instance writes code out for some inputs, without `let`. It is `true` if that is too large.
func (r *reader) instance(code *model.Code, inputs ...expr.Expr) expr.Expr {
	if code.Broken {
		return repair.True
	}
	values := map[*model.Variable]expr.Expr{}
	for i, input := range inputs[:min(len(inputs), len(code.Inputs))] {
		values[code.Inputs[i]] = input
	}
	written := resolved(code.Expr, values)
	if !r.fits(written) {
		r.Unfollowed, r.Partial = "more than can be written out", true
		return repair.True
	}
	return written
}

func resolved(e expr.Expr, values map[*model.Variable]expr.Expr) expr.Expr {
	switch e := e.(type) {
	case *expr.Var:
		if known := values[e.Variable]; known != nil {
			return known
		}
	case *expr.Let:
		inner := maps.Clone(values)
		inner[e.Variable] = resolved(e.Init, values)
		return resolved(e.Body, inner)
	}
	return repair.Rebuild(e, func(child expr.Expr) expr.Expr { return resolved(child, values) })
}

func (r *reader) fits(e expr.Expr) bool {
	r.nodes++
	expr.Children(e, func(child expr.Expr) {
		if r.nodes <= maxNodes {
			r.fits(child)
		}
	})
	return r.nodes <= maxNodes
}

func (r *reader) readAll() {
	for _, post := range r.posts {
		r.read(post)
	}
	for _, conjunct := range repair.Conjuncts(repair.All(r.posts...)) {
		r.noteClassChange(conjunct)
		if sides := repair.Operands(conjunct, expr.Equal); sides != nil {
			r.noteOnlyPartners(sides[0], sides[1])
			r.noteOnlyPartners(sides[1], sides[0])
		}
	}
	r.shareStatics()
}

func (r *reader) read(e expr.Expr) {
	switch e := e.(type) {
	case *expr.Loop:
		r.readLoop(e)
		return
	case *expr.Apply:
		if e.Op == expr.IsNew {
			r.create(e.Arguments[0])
		} else if (e.Op == expr.Includes || e.Op == expr.IncludesAll) && r.readGrowing(e.Arguments[0]) {
			r.read(e.Arguments[1])
			return
		}
	case *expr.AllInstances:
		if r.readGrowing(e) && !slices.Contains(r.Destroys, e.Class) {
			r.Destroys = append(r.Destroys, e.Class)
		}
	case *expr.Attribute:
		r.readAttribute(e)
	case *expr.Navigate:
		r.readRole(e)
	case *expr.Call:
		r.readCall(e)
	}
	expr.Children(e, r.read)
}

// readGrowing reports whether an expression is a class's objects afterwards, of which any may then be new.
func (r *reader) readGrowing(e expr.Expr) bool {
	all, isExtent := e.(*expr.AllInstances)
	if !isExtent || all.Pre {
		return false
	}
	r.addCreation(&Creation{Class: all.Class})
	return true
}

func (r *reader) readLoop(loop *expr.Loop) {
	isNew := func(v *model.Variable) bool { return onlyIfNew(loop.Body, v) }
	// To look for a new object among all is no reason for an old one to go.
	if !slices.ContainsFunc(loop.Variables, isNew) || !r.readGrowing(loop.Source) {
		r.read(loop.Source)
	}
	if loop.Init != nil {
		r.read(loop.Init)
	}
	outer := r.loops
	for _, v := range loop.Variables {
		over := loop.Source
		if isNew(v) {
			over = newAmong(over, v)
		}
		// The variable of a closure gets further than its source.
		if loop.Kind != expr.Closure {
			r.loops = append(slices.Clip(r.loops), binding{v, over})
		}
	}
	r.read(loop.Body)
	r.loops = outer
}

// onlyIfNew reports whether a condition asks nothing more of a variable's object unless that is new.
func onlyIfNew(condition expr.Expr, v *model.Variable) bool {
	if both := repair.Operands(condition, expr.Implies); both != nil {
		condition = both[0]
	}
	return slices.ContainsFunc(repair.Conjuncts(condition), func(part expr.Expr) bool {
		tested := repair.Operands(part, expr.IsNew)
		return tested != nil && variableOf(tested[0]) == v
	})
}

func newAmong(objects expr.Expr, v *model.Variable) expr.Expr {
	selection := repair.Quantify(expr.Select, objects, v, repair.Test(expr.IsNew, repair.Read(v))).(*expr.Loop)
	selection.Of = selection.Source.Type()
	return selection
}

func variableOf(e expr.Expr) *model.Variable {
	if read, ok := repair.Uncast(e).(*expr.Var); ok {
		return read.Variable
	}
	return nil
}

func (r *reader) readAttribute(e *expr.Attribute) {
	switch attribute := e.Property; {
	case e.Pre:
	case attribute.Derive != nil:
		r.enter(attribute.Derive, e.Source)
	case attribute.Static:
		r.name(attribute, attribute.Owner, repair.Instances(attribute.Owner))
	case attribute.Owner.Kind == model.PlainClass:
		r.name(attribute, attribute.Owner, e.Source)
	}
}

func (r *reader) readRole(e *expr.Navigate) {
	a := e.Role.Association
	derived := a.DerivedEnd()
	switch {
	case e.Pre, e.Role.From == model.LinkObject:
	case isPlain(a):
		r.name(a.Ends[e.Role.To], a.Ends[e.Role.From].Class(), e.Source)
	case derived != nil && len(a.Ends) == 2 && derived.Index == e.Role.To:
		r.enter(derived.Derive, e.Source)
	case derived != nil:
		r.enter(derived.Derive)
	default:
		r.loseLinks(a)
	}
}

func (r *reader) loseLinks(a *model.Association) {
	r.Unfollowed = cmp.Or(r.Unfollowed, "the links of "+a.FullName())
	r.Relinks = append(r.Relinks, a)
}

// isPlain reports whether an association is nothing but a set of pairs.
func isPlain(a *model.Association) bool {
	return a.SimpleBinary() && !a.Qualified() && !a.Repeats() && !slices.ContainsFunc(a.Ends, isStoredStatic)
}

func (r *reader) readCall(call *expr.Call) {
	if call.Pre || call.Operation.Owner == nil {
		return
	}
	var versions []*model.Operation
	for _, class := range call.Operation.Owner.Family() {
		if version := call.Operation.VersionIn(class); !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	for _, version := range versions {
		if version.Query != nil && call.Source != nil {
			r.enter(version.Query, append([]expr.Expr{repair.As(call.Source, version.Owner)}, call.Arguments...)...)
		} else if version.Query != nil {
			r.enter(version.Query)
		}
	}
}

// enter reads a query or a derivation. Without inputs, and within itself, it may be on any objects.
func (r *reader) enter(code *model.Code, inputs ...expr.Expr) {
	if code.Broken || slices.Contains(r.recursive, code) {
		return
	}
	if slices.Contains(r.entered, code) {
		r.recursive = append(r.recursive, code)
		inputs = nil
	}
	r.entered = append(r.entered, code)
	r.read(r.instance(code, inputs...))
	r.entered = r.entered[:len(r.entered)-1]
}

// everywhere gives all the objects that an expression can be in the loops around it, or nil if the inputs do not tell.
func (r *reader) everywhere(objects expr.Expr) expr.Expr {
	for _, loop := range slices.Backward(r.loops) {
		if variableOf(objects) == loop.variable {
			objects = loop.over
		} else if expr.Uses(objects, loop.variable) {
			all := repair.Quantify(expr.Collect, loop.over, loop.variable, objects).(*expr.Loop)
			all.Of = model.CollectionOf(model.Bag, model.MemberOf(objects.Type()))
			objects = all
		}
	}
	if !expr.Closed(objects, r.Inputs...) {
		return nil
	}
	return objects
}

// objectsCode is in USE's dialect, where one undefined object does not spoil the others.
func (r *reader) objectsCode(objects expr.Expr) *model.Code { return r.Code(objects, model.USE) }

func (r *reader) name(property *model.Property, class *model.Class, on expr.Expr) {
	objects := r.everywhere(on)
	if objects == nil {
		objects = repair.Instances(class)
	}
	if r.placeOf(property, objects) == nil {
		r.Places = append(r.Places, &Place{Property: property, Objects: r.objectsCode(objects)})
	}
}

func (r *reader) placeOf(property *model.Property, objects expr.Expr) *Place {
	for _, place := range r.Places {
		if place.Property == property && repair.Same(place.Objects.Expr, objects) {
			return place
		}
	}
	return nil
}

func (r *reader) create(object expr.Expr) {
	class := model.ObjectClass(object.Type())
	if r.isGiven(object) {
		return
	} else if class == nil {
		if object.Type() == model.Any {
			r.CreatesAny = true
			r.Unfollowed = cmp.Or(r.Unfollowed, "the objects of any class")
		}
		return
	}
	creation := &Creation{Class: class}
	if objects := r.everywhere(object); objects != nil {
		creation.Objects = r.objectsCode(objects)
	}
	r.addCreation(creation)
}

// isGiven reports whether an expression is the receiver or an argument.
func (c *Contract) isGiven(e expr.Expr) bool {
	v := variableOf(e)
	return v != c.result() && slices.Contains(c.Inputs, v)
}

func (r *reader) addCreation(creation *Creation) {
	covers := func(wide, narrow *Creation) bool {
		if wide.Objects == nil {
			return narrow.Class.Is(wide.Class)
		}
		return narrow.Objects != nil && wide.Class == narrow.Class && repair.Same(wide.Objects.Expr, narrow.Objects.Expr)
	}
	if !slices.ContainsFunc(r.Creations, func(known *Creation) bool { return covers(known, creation) }) {
		r.Creations = append(slices.DeleteFunc(r.Creations, func(known *Creation) bool { return covers(creation, known) }), creation)
	}
}

// noteClassChange notes a demand on the class or the state of an object that is there already.
func (r *reader) noteClassChange(conjunct expr.Expr) {
	if denied := repair.Operands(conjunct, expr.Not); denied != nil {
		conjunct = denied[0]
	}
	if test, ok := conjunct.(*expr.TypeTest); ok && r.isGiven(test.Source) && model.ObjectClass(test.Source.Type()) != nil {
		r.Unfollowed = cmp.Or(r.Unfollowed, "the class of `"+variableOf(test.Source).Name+"`")
	}
}

// noteOnlyPartners knows equations such as `items = items@pre->including(item)`.
func (r *reader) noteOnlyPartners(left, right expr.Expr) {
	role, ok := unconverted(left).(*expr.Navigate)
	if !ok || role.Pre || !isPlain(role.Role.Association) || !r.isGiven(role.Source) {
		return
	}
	changes, follows := changesTo(role, right)
	only := []*model.Variable{}
	for _, change := range changes {
		only = append(only, variableOf(change.partner))
		follows = follows && slices.Contains(r.Inputs, variableOf(change.partner))
	}
	if place := r.placeOf(role.Role.Association.Ends[role.Role.To], role.Source); follows && place != nil {
		place.Only = only
	}
}

// unconverted gives a collection, or an object taken as one, as it was before a change of kind.
func unconverted(e expr.Expr) expr.Expr {
	if apply, ok := e.(*expr.Apply); ok && (apply.Op == expr.Convert || apply.Op == expr.AsSingleton) {
		return unconverted(apply.Arguments[0])
	}
	return e
}

// change is a partner, or a collection of them, that is added or removed.
type change struct {
	partner expr.Expr
	removes bool
}

// changesTo reports whether an expression is a role's old value with some changes, and lists those.
func changesTo(role *expr.Navigate, e expr.Expr) ([]change, bool) {
	switch e := unconverted(e).(type) {
	case *expr.Navigate:
		return nil, e.Pre && e.Role.Association == role.Role.Association && e.Role.To == role.Role.To && repair.Same(e.Source, role.Source)
	case *expr.Apply:
		removes := e.Op == expr.Excluding || e.Op == expr.Difference
		if removes || slices.Contains([]expr.Op{expr.Including, expr.Append, expr.Prepend, expr.Union}, e.Op) {
			earlier, follows := changesTo(role, e.Arguments[0])
			return append(earlier, change{e.Arguments[1], removes}), follows
		}
	}
	return nil, false
}
