// Package constraint names the parts of a model that restrict its states, which
// are what a contradiction is made of, and finds what each of them reads. It must
// not know how they are solved.
package constraint

import (
	"cmp"
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Constraint is one thing that a modeller can change. One field is set, or Sub and Super.
type Constraint struct {
	// Association stands for its multiplicities, subsets, redefinitions, and its rules of whole and part.
	Association *model.Association
	Invariant   *model.Invariant
	// Attribute stands for its multiplicity, and the range of its type.
	Attribute  *model.Property
	Sub, Super *model.Class
}

// Name is how a cause names the constraint.
func (c Constraint) Name() string {
	switch {
	case c.Association != nil:
		return c.Association.FullName()
	case c.Invariant != nil:
		return c.Invariant.FullName()
	case c.Attribute != nil:
		return c.Attribute.FullName()
	}
	return c.Sub.Name + " < " + c.Super.Name
}

// Title is how a message names the constraint.
func (c Constraint) Title() string {
	if c.Invariant != nil {
		return c.Invariant.Title()
	}
	return c.Name()
}

// Titles lists the title of each constraint.
func Titles(list []Constraint) (titles []string) {
	for _, c := range list {
		titles = append(titles, c.Title())
	}
	return titles
}

// At is where the constraint is declared.
func (c Constraint) At() source.Span {
	switch {
	case c.Association != nil:
		return c.Association.At
	case c.Invariant != nil:
		return c.Invariant.At
	case c.Attribute != nil:
		return c.Attribute.At
	}
	i := slices.IndexFunc(c.Sub.Supers, func(g model.Generalization) bool { return g.Class == c.Super })
	return cmp.Or(c.Sub.Supers[i].At, c.Sub.At)
}

// Demand says in words what the constraint asks for.
func (c Constraint) Demand() source.Step {
	step := source.Step{Code: c.Title()}
	switch {
	case c.Invariant != nil:
		each := map[bool]string{false: "each ", true: "some "}[c.Invariant.Existential]
		step.Text = "requires of " + each + c.Invariant.Class.Name + ": " + c.Invariant.Code.Expr.Span().Excerpt(160)
	case c.Attribute != nil:
		step.Text = "requires " + c.Attribute.Multiplicity.InWords() + " as its number of values"
		if c.Attribute.Range != nil {
			step.Text += ", each " + c.Attribute.Range.String()
		}
	case c.Association != nil:
		var ends []string
		for _, end := range c.Association.Ends {
			ends = append(ends, fmt.Sprintf("%s[%s] %s", end.Type, end.Multiplicity, end.Name))
		}
		step.Text = "is the " + c.Association.Kind.String() + " between " + source.List(ends, "and", 6)
	default:
		step.Text = "hands the constraints of " + c.Super.Name + " down to " + c.Sub.Name
	}
	return step
}

// Of lists a model's constraints, but not its generalizations, which only hand the others down.
func Of(m *model.Model) []Constraint {
	all := make([]Constraint, 0, len(m.Associations)+len(m.Invariants))
	for _, a := range m.Associations {
		all = append(all, Constraint{Association: a})
	}
	for _, invariant := range m.Invariants {
		if !invariant.Code.Broken && invariant.Class.Kind == model.PlainClass {
			all = append(all, Constraint{Invariant: invariant})
		}
	}
	for _, class := range m.Classes {
		for _, a := range class.Attributes {
			if !a.AllowsAll() && class.Kind == model.PlainClass {
				all = append(all, Constraint{Attribute: a})
			}
		}
	}
	return all
}

// Names lists the names of some constraints.
func Names(list []Constraint) []string {
	names := make([]string, len(list))
	for i, c := range list {
		names[i] = c.Name()
	}
	return names
}

// Sort puts constraints in the order of their declarations.
func Sort(list []Constraint) {
	slices.SortStableFunc(list, func(a, b Constraint) int {
		x, y := a.At(), b.At()
		return cmp.Or(cmp.Compare(x.File.Path, y.File.Path), x.Start-y.Start)
	})
}

// Concrete lists the classes of which an object of a class can be a direct instance.
func Concrete(class *model.Class) []*model.Class {
	return slices.DeleteFunc(class.Family(), func(c *model.Class) bool { return c.Abstract })
}

// Footprint is the part of a state that something depends on, each thing once and in a fixed order.
type Footprint struct {
	Classes      []*model.Class
	Attributes   []*model.Property
	Associations []*model.Association
	// Code is all that may be evaluated.
	Code []*model.Code

	roots []expr.Expr
	seen  map[any]bool
}

// FootprintOf gives the footprint of some constraints.
func FootprintOf(list ...Constraint) *Footprint {
	f := &Footprint{}
	for _, c := range list {
		switch {
		case c.Association != nil:
			f.AddAssociation(c.Association)
		case c.Invariant != nil:
			f.AddClass(c.Invariant.Class)
			f.AddCode(c.Invariant.Code)
		case c.Attribute != nil:
			f.AddAttribute(c.Attribute)
		default:
			f.AddClass(c.Sub)
			f.AddClass(c.Super)
		}
	}
	return f
}

func (f *Footprint) isNew(thing any) bool {
	if f.seen == nil {
		f.seen = map[any]bool{}
	}
	known := f.seen[thing]
	f.seen[thing] = true
	return !known
}

// Has reports whether a class, attribute or association is in the footprint.
func (f *Footprint) Has(thing any) bool { return f.seen[thing] }

// AddClass adds a class.
func (f *Footprint) AddClass(class *model.Class) {
	if class.Kind == model.PlainClass && f.isNew(class) {
		f.Classes = append(f.Classes, class)
		// An object of an association class cannot be without its link.
		for _, kind := range class.Family() {
			if kind.Association != nil {
				f.AddAssociation(kind.Association)
			}
		}
	}
}

// AddType adds the classes whose objects a value of a type can hold.
func (f *Footprint) AddType(t model.Type) {
	switch t := t.(type) {
	case *model.Collection:
		f.AddType(t.Member)
	case *model.Tuple:
		for _, part := range t.Types {
			f.AddType(part)
		}
	case *model.Class:
		f.AddClass(t)
		if t.Kind != model.PlainClass && f.isNew(t) {
			for _, attribute := range t.AllAttributes() {
				f.AddType(attribute.Type)
			}
		}
	}
}

// AddAttribute adds an attribute, or what it is derived from.
func (f *Footprint) AddAttribute(attribute *model.Property) {
	switch {
	case attribute.Derive != nil:
		f.AddClass(attribute.Owner)
		f.AddCode(attribute.Derive)
	case attribute.Owner.Kind == model.PlainClass && f.isNew(attribute):
		f.Attributes = append(f.Attributes, attribute)
		f.AddClass(attribute.Owner)
		f.AddType(attribute.Type)
	}
}

// AddAssociation adds an association, with all those that share links with it.
func (f *Footprint) AddAssociation(a *model.Association) {
	if !f.isNew(a) {
		return
	}
	f.Associations = append(f.Associations, a)
	if a.Class != nil {
		f.AddClass(a.Class)
		for _, super := range a.Class.Supers {
			if general := super.Class.Association; general != nil {
				f.AddAssociation(general)
			}
		}
	}
	for _, view := range slices.Concat(a.Specials, a.Subsetters) {
		f.AddAssociation(view.Association)
	}
	for _, end := range a.Ends {
		f.AddClass(end.Class())
		f.AddCode(end.Derive)
		for _, general := range slices.Concat(end.Subsets, end.Redefined) {
			f.AddAssociation(general.Association)
		}
	}
}

// AddCode adds what some code reads, through all that it calls.
func (f *Footprint) AddCode(code *model.Code) {
	if code != nil && f.isNew(code) {
		f.Code = append(f.Code, code)
		f.AddExpr(code.Expr)
	}
}

// Counted lists the classes whose number of objects the code may depend on: it counts them, adds them up or follows chains of them.
func (f *Footprint) Counted() []*model.Class {
	var classes Set[*model.Class]
	var count func(collection expr.Expr)
	count = func(collection expr.Expr) {
		if class := model.ObjectClass(model.MemberOf(collection.Type())); class != nil {
			classes.Add(class)
		}
		switch x := collection.(type) {
		case *expr.Loop:
			count(x.Source)
			if x.Kind == expr.Collect {
				count(x.Body)
			}
		case *expr.Apply:
			count(x.Arguments[0])
		}
	}
	for _, root := range f.roots {
		expr.Walk(root, func(x expr.Expr) {
			switch x := x.(type) {
			case *expr.Apply:
				if x.Op == expr.Size || x.Op == expr.Count || x.Op == expr.Sum || x.Op == expr.At {
					count(x.Arguments[0])
				}
			case *expr.Loop:
				if x.Kind == expr.Closure || x.Kind == expr.Iterate {
					count(x.Source)
				}
			}
		})
	}
	return classes.List
}

// Add adds all that another footprint holds.
func (f *Footprint) Add(other *Footprint) {
	for _, class := range other.Classes {
		f.AddClass(class)
	}
	for _, attribute := range other.Attributes {
		f.AddAttribute(attribute)
	}
	for _, a := range other.Associations {
		f.AddAssociation(a)
	}
	for _, root := range other.roots {
		f.AddExpr(root)
	}
}

// Roots lists the expressions that have been added, with those of all the code.
func (f *Footprint) Roots() []expr.Expr { return f.roots }

// AddExpr adds what an expression reads, through all that it calls.
func (f *Footprint) AddExpr(root expr.Expr) {
	if !f.isNew(root) {
		return
	}
	f.roots = append(f.roots, root)
	expr.Walk(root, func(e expr.Expr) {
		switch e := e.(type) {
		case *expr.Attribute:
			f.AddAttribute(e.Property)
		case *expr.Navigate:
			f.AddAssociation(e.Role.Association)
		case *expr.AllInstances:
			f.AddClass(e.Class)
		case *expr.Call:
			expr.Runs(e, f.AddCode)
		}
	})
}
