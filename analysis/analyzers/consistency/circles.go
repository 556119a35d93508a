package consistency

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// acyclicity is a clause which says that a closure does not hold the object that it is computed for.
type acyclicity struct {
	clause
	closure *expr.Loop
	// self is the variable that holds that object in the closure, which may be in a query that the clause calls.
	self *model.Variable
	code *model.Code
}

// acyclicityIn reads `….closure(…)->excludes(self)` and `not ….closure(…)->includes(self)`, or gives nil.
func acyclicityIn(c clause) *acyclicity {
	test, ok := c.body.(*expr.Apply)
	wanted := expr.Excludes
	if ok && test.Op == expr.Not {
		test, ok = test.Arguments[0].(*expr.Apply)
		wanted = expr.Includes
	}
	if !ok || test.Op != wanted || len(c.variables) != 1 || variableAt(test.Arguments[1]) != c.variables[0] {
		return nil
	}
	found := &acyclicity{clause: c, self: c.variables[0], code: c.origin.Code}
	reached := test.Arguments[0]
	if f, object := featureAt(reached); object != nil && variableAt(object) == found.self {
		if code := definitionOf(f, c.class); code != nil {
			found.code, found.self, reached = code, code.Inputs[0], code.Expr
		}
	}
	closure, ok := reached.(*expr.Loop)
	if !ok || closure.Kind != expr.Closure || len(closure.Variables) != 1 || !expr.Closed(closure.Body, closure.Variables...) {
		return nil
	}
	found.closure = closure
	return found
}

// definitionOf gives the code that computes a feature for every object of a class, or nil if there is not just one.
func definitionOf(f feature, class *model.Class) (code *model.Code) {
	if f.attribute != nil {
		code = f.attribute.Derive
	} else if f.query != nil && !f.query.Broken {
		code = f.query.Query
		for _, own := range class.Family() {
			if f.query.VersionIn(own) != f.query {
				return nil
			}
		}
	}
	if code == nil || code.Broken {
		return nil
	}
	return code
}

// forcedCircle looks for a closure that must not come back to its start, though it can always take another step.
//
// Principle: if each of finitely many objects has a step to one of them, or each has a step from one, some steps form a
// circle. A step counts only if both the closure's source and its body take it. So the source takes the circle's first step,
// and the body all the others, back to the start.
func (p *premises) forcedCircle() *argument {
	for _, invariant := range p.suspects {
		for _, c := range clausesOf(invariant) {
			if rule := acyclicityIn(c); rule != nil {
				if found := p.circleAgainst(rule); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

// maxCircling is the most classes that are tried for one closure. In a metamodel, all may have it.
const maxCircling = 8

func (p *premises) circleAgainst(rule *acyclicity) *argument {
	stepping := model.ObjectClass(rule.closure.Variables[0].Type)
	own := constraints{{Invariant: rule.origin}}
	prove := func(list constraints, g goal) proof { return p.proveNearby(lessUsedUp(list, rule.origin), g) }
	// Only the objects of some subclass may be bound to go on.
	classes := slices.DeleteFunc(footprintOf(p.near(goal{broken: rule.origin})).Classes, func(class *model.Class) bool {
		return stepping == nil || !class.Is(rule.class) || !class.Is(stepping)
	})
	for _, class := range classes[:min(len(classes), maxCircling)] {
		for _, onward := range []bool{true, false} {
			if proved, ok := p.establishBy(prove, rule.alwaysSteps(class, onward)); ok {
				rests := append(own, generalizationsBetween(class, rule.origin.Class)...)
				return &argument{[]lemma{proved}, rests, []*model.Class{class}, rule.reason(class, onward)}
			}
		}
	}
	return nil
}

// alwaysSteps claims that each object of a class has a step to one of that class or, if not onward, from one.
func (a *acyclicity) alwaysSteps(class *model.Class, onward bool) *model.Invariant {
	p := phrasingFor(&model.Invariant{Named: a.origin.Named, Code: a.code})
	self, other := p.variable(class), p.variable(class)
	from, to := self, other
	if !onward {
		from, to = other, self
	}
	takes := func(start *model.Variable, step expr.Expr) expr.Expr {
		op := expr.Equal
		if model.IsCollection(step.Type()) {
			op = expr.Includes
		}
		return p.let(start, p.read(from), p.test(op, step, p.read(to)))
	}
	both := p.test(expr.And, takes(a.self, a.closure.Source), takes(a.closure.Variables[0], a.closure.Body))
	return p.claim(class, self, p.quantified(expr.Exists, p.all(class), both, other))
}

func (a *acyclicity) reason(class *model.Class, onward bool) string {
	step := "step of the closure"
	if f, object := featureAt(a.closure.Body); variableAt(object) != nil {
		step = f.name()
	}
	one := source.WithArticle(class)
	each := fmt.Sprintf("each %s leads to %s by its %s", class.Name, one, step)
	if !onward {
		each = fmt.Sprintf("each %s is reached from %s by that one's %s", class.Name, one, step)
	}
	return each + ", and among finitely many objects such a chain must come round in a circle"
}

// generalizationsBetween gives those on one way from a class up to an ancestor.
func generalizationsBetween(class, ancestor *model.Class) constraints {
	for _, super := range class.Supers {
		if class != ancestor && super.Class.Is(ancestor) {
			return append(constraints{{Sub: class, Super: super.Class}}, generalizationsBetween(super.Class, ancestor)...)
		}
	}
	return nil
}
