package encode

import (
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// Frame holds the variables of one encoding of some code.
type Frame struct {
	Slots   []Value
	Dialect model.Dialect
	// State is what the code reads, and Before what @pre reads.
	State, Before *State
	// Path names this evaluation from one refinement of an open scope to the next, in terms of atoms
	// alone. Choices are pinned by it; where it is empty, none is.
	Path string
}

func (f *Frame) stateFor(pre bool) *State {
	if pre && f.Before != nil {
		return f.Before
	}
	return f.State
}

// at is the path of an expression within the frame.
func (f *Frame) at(x expr.Expr) string {
	if f.Path == "" {
		return ""
	}
	return fmt.Sprintf("%s/%p", f.Path, x)
}

// Enter makes a frame for code, with its inputs.
func (e *Encoder) Enter(code *model.Code, s *State, path string, inputs ...Value) *Frame {
	f := &Frame{Slots: make([]Value, code.Slots), Dialect: code.Dialect, State: s}
	if e.Scope.Open {
		f.Path = path
	}
	copy(f.Slots, inputs[:min(len(inputs), len(code.Inputs))])
	return f
}

// Run encodes code on a state.
func (e *Encoder) Run(code *model.Code, s *State, path string, inputs ...Value) Value {
	if code.Broken {
		return e.Unsupported(code.Expr.Span(), "code that has an error")
	}
	return e.Eval(code.Expr, e.Enter(code, s, path, inputs...))
}

// inlining is code run on one atom, with so many runs of it under way.
type inlining struct {
	code        *model.Code
	atom, depth int
}

// How deep a recursion is followed. One on a single atom is shared, and so can go as deep as a chain of atoms is long.
const (
	maxSharedRecursion = 12
	maxRecursion       = 3
	maxInlining        = 200
)

// inline encodes a query or a derived property where it is used.
func (e *Encoder) inline(code *model.Code, s *State, caller *Frame, path string, inputs []Value) Value {
	key := inlining{code: code, depth: e.inlined[code]}
	limit := maxRecursion
	atom, shared := inputs[0].AsAtom()
	shared = shared && len(inputs) == 1
	if shared {
		key.atom = atom
		limit = min(len(e.Scope.Atoms)+1, maxSharedRecursion)
		if known, ok := s.results[key]; ok {
			return known
		}
		path = fmt.Sprintf("%s:%p@%d#%d", s.Name, code, atom, key.depth)
	} else if caller != nil && !slices.ContainsFunc(inputs[1:], e.isVariable) {
		limit = maxSharedRecursion
	}
	if key.depth >= limit || e.depth >= maxInlining {
		return e.Unsupported(code.Expr.Span(), "a recursion more than %d calls deep", limit)
	}
	e.inlined[code]++
	e.depth++
	result := e.Run(code, s, path, inputs...)
	e.inlined[code]--
	e.depth--
	if shared {
		if s.results == nil {
			s.results = map[inlining]Value{}
		}
		s.results[key] = result
	}
	return result
}

// isVariable reports whether a value is anything but a constant number, on which a recursion would soon end by itself.
func (e *Encoder) isVariable(v Value) bool {
	_, isConstant := e.Const(v.Num)
	return v.Sort != NumberSort || !isConstant
}

// EvalAll encodes several expressions.
func (e *Encoder) EvalAll(list []expr.Expr, f *Frame) []Value {
	values := make([]Value, len(list))
	for i, x := range list {
		values[i] = e.Eval(x, f)
	}
	return values
}

// Eval encodes an expression.
func (e *Encoder) Eval(x expr.Expr, f *Frame) Value {
	e.spend(2)
	switch x := x.(type) {
	case *expr.Literal:
		if v, ok := e.Constant(x.Value); ok {
			return v
		}
	case *expr.Var:
		return f.Slots[x.Variable.Slot]
	case *expr.Attribute:
		return e.attribute(x, f)
	case *expr.Navigate:
		return e.navigate(x, f)
	case *expr.Apply:
		return e.apply(x, f)
	case *expr.Loop:
		return e.loop(x, f)
	case *expr.Call:
		return e.call(x, f)
	case *expr.AllInstances:
		return f.stateFor(x.Pre).allInstances(x.Class)
	case *expr.TypeTest:
		return e.typeTest(x, f)
	case *expr.If:
		return e.conditional(x, f)
	case *expr.Let:
		f.Slots[x.Variable.Slot] = e.Eval(x.Init, f)
		return e.Eval(x.Body, f)
	case *expr.Collection:
		return e.collection(x, f)
	case *expr.Construct:
		return e.construct(x, f)
	case *expr.Part:
		record := e.Eval(x.Source, f)
		part, _ := record.part(x.Name)
		return e.strictly(part, f.Dialect, record)
	case *expr.Opaque:
		return e.Unsupported(x.At, "`%s`, because %s", x.At.Excerpt(40), x.Reason)
	}
	return e.unsupported(x)
}

func (e *Encoder) unsupported(x expr.Expr) Value {
	if !x.Span().Known() {
		return e.Unsupported(x.Span(), "a value of type %s", x.Type())
	}
	return e.Unsupported(x.Span(), "`%s`", x.Span().Excerpt(60))
}

func (e *Encoder) conditional(x *expr.If, f *Frame) Value {
	condition := e.Eval(x.Condition, f)
	var then, otherwise Value
	// A branch that cannot be taken is left alone, which is what ends a recursion on constants.
	if e.isTrue(condition) != smt.False && condition.Unknown != smt.True {
		then = e.Eval(x.Then, f)
	}
	if e.isFalse(condition) != smt.False && condition.Unknown != smt.True {
		otherwise = e.Eval(x.Else, f)
	}
	return e.strictly(e.Choose(condition.Bool, then, otherwise), f.Dialect, condition)
}

func (e *Encoder) construct(x *expr.Construct, f *Frame) Value {
	if x.Class != nil && x.Class.Constructor() == nil {
		return e.Unsupported(x.At, "the shadow object `%s`", x.At.Excerpt(40))
	}
	v := Value{Sort: RecordSort, Names: x.Names, Parts: e.EvalAll(x.Parts, f)}
	if x.Class != nil {
		v.Of = x.Class
	}
	for i, part := range v.Parts {
		v.Invalid = e.Or(v.Invalid, part.Invalid)
		v.Unknown = e.Or(v.Unknown, part.Unknown)
		v.Parts[i].Invalid, v.Parts[i].Unknown = smt.False, smt.False
	}
	return v
}

func (e *Encoder) call(x *expr.Call, f *Frame) Value {
	if x.Source == nil {
		return e.unsupported(x)
	}
	receiver := e.Eval(x.Source, f)
	arguments := e.EvalAll(x.Arguments, f)
	s := f.stateFor(x.Pre)
	run := func(class *model.Class, self Value, path string) Value {
		op := x.Operation.VersionIn(class)
		if op.Query == nil || op.Broken {
			return e.Unsupported(x.At, "a call of %s, which has no OCL body", op.FullName())
		}
		return e.inline(op.Query, s, f, path, append([]Value{self}, arguments...))
	}
	var result Value
	class, isRecord := receiver.Of.(*model.Class)
	if isRecord || receiver.Sort != ObjectSort && receiver.Sort != NoSort {
		result = e.strictly(run(class, e.whenDefined(receiver), f.at(x)), f.Dialect, receiver)
	} else if e.dispatchesByMixin(x.Operation) {
		return e.Unsupported(x.At, "which version of %s runs on an object that can change its class", x.Operation.Name)
	} else {
		result = e.ByAtom(receiver, f.Dialect, func(atom int) Value { return run(e.Scope.Atoms[atom], Atom(atom), subKey(f.at(x), atom)) })
	}
	for _, argument := range arguments {
		// An unknown argument that is invalid would make the call so, even if the body does not use it.
		result = e.undefinedIf(argument.Invalid, result, f.Dialect)
		if f.Dialect == model.OCL {
			result = e.blurred(result, argument)
		}
	}
	return result
}

func (e *Encoder) typeTest(x *expr.TypeTest, f *Frame) Value {
	v := e.Eval(x.Source, f)
	exact := x.Op == expr.IsTypeOf || x.Op == expr.SelectByType
	if x.Op == expr.SelectByKind || x.Op == expr.SelectByType {
		if v.Sort != CollectionSort {
			return e.strictly(null, f.Dialect, v)
		}
		selected, _ := e.filter(v, x.Source.Type(), f.at(x), func(member Value) Value {
			fits := e.fits(member, model.MemberOf(x.Source.Type()), x, exact, f)
			fits.Bool = e.And(fits.Bool, e.Or(member.Null.Not(), constant(f.Dialect == model.USE)))
			return fits
		})
		return e.strictly(selected, f.Dialect, v)
	}
	fits := e.fits(v, x.Source.Type(), x, exact, f)
	switch {
	case x.Op == expr.AsType:
		if class, ok := x.Target.(*model.Class); ok && v.Sort == ObjectSort {
			v.Options = slices.DeleteFunc(slices.Clone(v.Options), func(o Option) bool { return !slices.Contains(e.Could(class), o.Index) })
		}
		return e.blurred(e.undefinedIf(e.And(fits.Bool.Not(), v.Invalid.Not()), v, f.Dialect), fits)
	case f.Dialect == model.OCL:
		return e.strictly(fits, f.Dialect, v)
	}
	return fits
}

// fits says whether a value, whose static type is given, is of the type that a test names. Null is a kind of everything.
func (e *Encoder) fits(v Value, static model.Type, x *expr.TypeTest, exact bool, f *Frame) Value {
	ofNull := constant(!exact || x.Target == model.Void)
	class, _ := x.Target.(*model.Class)
	var fits smt.Bool
	switch {
	case v.Sort == ObjectSort && class != nil:
		for _, option := range v.Options {
			is := f.State.isKindOf(option.Index, class)
			if exact {
				is = f.State.IsExactly(option.Index, class)
			}
			fits = e.Or(fits, e.And(option.When, is))
		}
	case !exact && (model.Conforms(static, x.Target) || v.Sort == ObjectSort && x.Target == model.Element):
		fits = smt.True
	case v.Of != nil:
		fits = constant(v.Of == x.Target || !exact && model.Conforms(v.Of, x.Target))
	case v.Sort == BoolSort || v.Sort == StringSort:
		fits = constant(x.Target == model.Boolean && v.Sort == BoolSort || x.Target == model.String && v.Sort == StringSort)
	case static == model.Integer:
		fits = constant(x.Target == model.Integer)
	case v.Sort != NoSort && v.Sort != ObjectSort:
		return e.unsupported(x)
	}
	return e.blurred(Boolean(e.Ite(v.Null, ofNull, fits)), v)
}
