package use

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// maxAncestors bounds the classes above one class, and with that every look-up of a feature.
const maxAncestors = 1000

type declaredClass struct {
	placed
	class *model.Class
}

func (u *unit) declareTypes() {
	for _, d := range u.declarations {
		switch {
		case d.enum != nil:
			u.declareEnum(d)
		case d.classifier != nil && !isAssociation(d.classifier.Keyword):
			u.declareClass(d)
		}
	}
}

func (u *unit) declareType(t model.Type, named model.Named) bool {
	earlier := u.model.Type(named.Name)
	if earlier == model.UnlimitedNatural || earlier == model.Invalid {
		// USE leaves these two names free.
		earlier = nil
	}
	switch earlier := earlier.(type) {
	case nil:
		u.model.Types[named.Name] = t
		u.report.Refer(named.At, t.(source.Symbol))
		return true
	case source.Symbol:
		u.clash(named.At, earlier.Declared(), "there is already a type named `%s`", named.Name)
	default:
		u.illFormed(named.At, "`%s` is the name of a built-in type", named.Name)
	}
	return false
}

func (u *unit) declareEnum(d placed) {
	enum := &model.Enum{Named: d.named(d.enum.Name)}
	for _, name := range d.enum.Literals {
		literal := &model.Literal{Named: d.named(name.Token), Enum: enum}
		if earlier := enum.Literal(literal.Name); earlier != nil {
			u.clash(literal.At, earlier.At, "%s already has a literal `%s`", enum.Name, literal.Name)
			continue
		}
		u.report.Refer(literal.At, literal)
		enum.Literals = append(enum.Literals, literal)
	}
	if u.declareType(enum, enum.Named) {
		u.model.Enums = append(u.model.Enums, enum)
	}
}

func (u *unit) declareClass(d placed) {
	head := d.classifier
	class := &model.Class{Named: d.named(head.Name), Abstract: head.Abstract, Incomplete: d.brokenSupers, Floats: true}
	switch head.Keyword {
	case "dataType":
		class.Kind = model.DataType
	case "signal":
		class.Kind = model.Signal
	}
	if !u.declareType(class, class.Named) {
		// Uses of its features would be taken for features of the first class of this name.
		if first, ok := u.model.Types[class.Name].(*model.Class); ok {
			first.Incomplete = true
		}
		return
	}
	if isAssociationClass(head.Keyword) {
		class.Association = &model.Association{Named: class.Named, Class: class}
	} else if len(d.ends) > 0 {
		u.illFormed(class.At, "only an association or an association class has a `between` part")
	}
	if class.Kind == model.PlainClass {
		u.counts.Classes++
	}
	u.model.Classes = append(u.model.Classes, class)
	u.classes = append(u.classes, declaredClass{d, class})
}

// classNamed resolves the name of a classifier of some kind, or gives nil.
func classNamed(c *ocl.Checker, written ocl.Type, kind model.ClassKind) *model.Class {
	c.Report.Suggest(c.Piece.Span(written.Range()), func() []source.Suggestion { return complete.Classes(c.Model) })
	found := c.Type(written)
	if own := c.Model.Types[model.UnlimitedNatural.String()]; found == model.UnlimitedNatural && own != nil {
		found = own
	}
	class, _ := found.(*model.Class)
	if class != nil && class.Kind == kind {
		return class
	}
	if found != model.Broken {
		c.Report.Errorf(c.Piece.Span(written.Range()), source.Type, "%s is needed here, and %s is none", source.WithArticle(kind), found)
	} else {
		c.Report.Failures++
	}
	return nil
}

func (u *unit) inherit() {
	depth := map[*model.Class]int{}
	for _, d := range u.classes {
		for _, written := range d.classifier.Supers {
			super, at := classNamed(u.checker(d.placed), written, d.class.Kind), d.piece.Span(written.Range())
			switch {
			case super == nil:
			case slices.ContainsFunc(d.class.Supers, func(g model.Generalization) bool { return g.Class == super }):
				u.illFormed(at, "%s already inherits from %s", d.class.Name, super.Name)
				continue
			case super.Association != nil && d.class.Association == nil:
				u.illFormed(at, "%s is an association class, so only an association class can inherit from it", super.Name)
			case depth[super] >= maxAncestors || len(d.class.Subs) > 0 && height(d.class) >= maxAncestors:
				u.report.Errorf(at, source.Limit, "this hierarchy is more than %d classes deep, which is the limit", maxAncestors)
			case !d.class.Inherit(super, at):
				u.illFormed(at, "%s cannot inherit from %s, because it would be its own ancestor", d.class.Name, super.Name)
			default:
				depth[d.class] = max(depth[d.class], depth[super]+1)
				continue
			}
			d.class.Incomplete = true
		}
	}
	for _, d := range u.classes {
		d.class.Seal()
	}
	// A class's features are checked against its ancestors', so those go first.
	slices.SortStableFunc(u.classes, func(a, b declaredClass) int { return len(a.class.Lineage()) - len(b.class.Lineage()) })
}

// height is the length of the chain of first subclasses, which is enough to stop a hierarchy written bottom up.
func height(class *model.Class) int {
	n := 0
	for ; len(class.Subs) > 0; n++ {
		class = class.Subs[0]
	}
	return n
}

func (u *unit) declareFeatures() {
	for _, d := range u.classes {
		for _, a := range d.attributes {
			u.declareAttribute(d, a)
		}
		for _, o := range d.operations {
			u.declareOperation(d, o)
		}
		for _, m := range d.machines {
			u.declareMachine(d, m)
		}
		if len(d.class.Supers) > 1 {
			u.checkInheritedFeatures(d.class)
		}
	}
}

func (u *unit) declareAttribute(d declaredClass, written *attribute) {
	class := d.class
	property := &model.Property{Named: d.named(written.Name), Owner: class, Type: u.checker(d.placed).Type(written.Type)}
	if earlier := class.Attribute(property.Name); earlier != nil {
		u.clash(property.At, earlier.At, "%s already has the attribute %s", class.Name, earlier.FullName())
		return
	}
	class.Attributes = append(class.Attributes, property)
	u.report.Refer(property.At, property)
	if written.Value == nil {
		return
	}
	code := &model.Code{}
	if written.Keyword == "init" {
		property.Init = code
	} else {
		property.Derive = code
	}
	u.later = append(u.later, func() {
		*code = *u.withSelf(d.placed, class).Code(written.Value, property.Type, "the value of "+property.FullName())
	})
}

// withSelf makes a checker in which self is an object of a class.
func (u *unit) withSelf(d placed, class *model.Class) *ocl.Checker {
	c := u.checker(d)
	c.Imply(c.Declare("self", class.At, class))
	return c
}

// checkInheritedFeatures finds the features of one name that a class gets from unrelated ancestors.
func (u *unit) checkInheritedFeatures(class *model.Class) {
	// A clash within one superclass's ancestry has been reported there.
	meetHere := func(a, b *model.Class) bool {
		return a != class && !slices.ContainsFunc(class.Supers, func(g model.Generalization) bool { return g.Class.Is(a) && g.Class.Is(b) })
	}
	for _, ancestor := range class.Lineage()[1:] {
		for _, attribute := range ancestor.Attributes {
			if other := class.Attribute(attribute.Name); meetHere(other.Owner, ancestor) {
				u.clash(class.At, attribute.At, "%s inherits both %s and %s", class.Name, other.FullName(), attribute.FullName())
			}
		}
		for _, op := range ancestor.Operations {
			if other := class.Operation(op.Name); meetHere(other.Owner, ancestor) && !canOverride(other, op) {
				u.clash(class.At, op.At, "%s inherits both %s and %s, which do not fit each other", class.Name, other.Signature(), op.Signature())
			}
		}
	}
}
