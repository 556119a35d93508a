package ocl

import (
	"math"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// extension is an operation that a tool adds to the standard library, spelt out in the core's operations.
// It is never looked for on an implicit variable, where it would hide a property of self.
type extension struct {
	dialect model.Dialect
	// operands holds the types of the receiver and the parameters.
	operands []model.Type
	spell    func(s speller, operands []expr.Expr) expr.Expr
}

// speller writes expressions that all have the place of one call.
type speller struct {
	*Checker
	at source.Span
}

var (
	reals = model.CollectionOf(model.Sequence, model.Real)
	// extensions has those of USE's folder `oclextensions`, and one of Eclipse. Several can have one name.
	extensions = map[string][]extension{
		"ceil":  {inUSE(speller.ceiling, model.Real)},
		"power": {inUSE(function(expr.Power), model.Real, model.Real)},
		"log":   {inUSE(function(expr.Logarithm), model.Real)},
		"sin":   {inUSE(function(expr.Sine), model.Real)},
		"cos":   {inUSE(function(expr.Cosine), model.Real)},
		"tan":   {inUSE(function(expr.Tangent), model.Real)},
		"asin":  {inUSE(function(expr.ArcSine), model.Real)},
		"acos":  {inUSE(function(expr.ArcCosine), model.Real)},
		"atan":  {inUSE(function(expr.ArcTangent), model.Real)},

		"pdf01": {inUSE(speller.density, model.Real)},
		"pdf":   {inUSE(speller.density, model.Real, model.Real, model.Real)},
		"cdf01": {inUSE(speller.distribution, model.Real)},
		"cdf":   {inUSE(speller.distribution, model.Real, model.Real, model.Real)},

		"rand":        {inUSE(random(model.Real), model.Real)},
		"srand":       {inUSE(random(model.Integer), model.Integer)},
		"expDistr":    {inUSE(random(model.Real), model.Real)},
		"normalDistr": {inUSE(random(model.Real), model.Real, model.Real)},
		"sleep":       {inUSE(speller.slept, model.Integer, model.Integer)},

		"replace":   {inUSE(speller.replaced, model.String, model.String, model.String)},
		"splitR":    {inUSE(speller.splitPlainly, model.String, model.String)},
		"matchesER": {inUSE(speller.matchesSomewhere, model.String, model.String)},

		"avg":    {inUSE(speller.mean, reals), inUSE(speller.mean, model.CollectionOf(model.Set, model.Integer))},
		"stdDev": {inUSE(speller.deviation, reals)},
		"sum":    {inUSE(pairwise(expr.Add), reals, reals)},
		"minus":  {inUSE(pairwise(expr.Subtract), reals, reals)},
		"mult":   {inUSE(speller.scaled, reals, model.Real)},

		"toUnlimitedNatural": {{model.OCL, []model.Type{model.Integer}, speller.natural}},
	}
)

func inUSE(spell func(speller, []expr.Expr) expr.Expr, operands ...model.Type) extension {
	return extension{model.USE, operands, spell}
}

// extension checks a call of an extension, or gives nil if the receiver has none of that name.
func (c *Checker) extension(from expr.Expr, a *Access, at source.Span) expr.Expr {
	name := a.Name.Text
	for _, e := range extensions[name] {
		arity := len(e.operands) - 1
		_, overloads := c.signature(from.Type(), name)
		if e.dialect != c.Dialect || !c.is(from.Type(), e.operands[0]) || overloads && len(a.Arguments) != arity {
			continue
		}
		if len(a.Arguments) != arity {
			return c.fail(at, "`%s` takes %s, but is given %d", name, source.Count(arity, "argument"), len(a.Arguments))
		}
		operands := []expr.Expr{from}
		for i, argument := range a.Arguments {
			operands = append(operands, c.Expect(argument, e.operands[1+i], "an argument of `"+name+"`"))
		}
		if anyBroken(operands...) {
			return bad(at)
		}
		return e.spell(speller{c, at}, operands)
	}
	return nil
}

func (s speller) real(op expr.Op, operands ...expr.Expr) expr.Expr {
	return s.compute(s.at, model.Real, op, operands...)
}

func (s speller) number(n float64) expr.Expr {
	exact, _ := value.AsRational(value.Real(n))
	v, _ := Constant(exact, s.floats())
	return constant(s.at, v)
}

func (s speller) text(text string) expr.Expr { return constant(s.at, value.String(text)) }

func function(op expr.Op) func(speller, []expr.Expr) expr.Expr {
	return func(s speller, operands []expr.Expr) expr.Expr { return s.real(op, operands...) }
}

func random(of model.Type) func(speller, []expr.Expr) expr.Expr {
	return func(s speller, _ []expr.Expr) expr.Expr {
		return &expr.Opaque{Node: node(s.at, of), Reason: "`" + s.at.Excerpt(40) + "` is random"}
	}
}

// slept is what `sleep` gives, without the wait.
func (s speller) slept([]expr.Expr) expr.Expr { return constant(s.at, value.True) }

func (s speller) ceiling(operands []expr.Expr) expr.Expr {
	mirrored := s.compute(s.at, operands[0].Type(), expr.Negate, operands[0])
	return s.compute(s.at, model.Integer, expr.Negate, s.compute(s.at, model.Integer, expr.Floor, mirrored))
}

func (s speller) natural(operands []expr.Expr) expr.Expr {
	return &expr.TypeTest{Node: node(s.at, model.UnlimitedNatural), Op: expr.AsType, Source: operands[0], Target: model.UnlimitedNatural}
}

// density is that of the normal distribution: the standard one, or that with a mean and a deviation.
func (s speller) density(operands []expr.Expr) expr.Expr {
	if len(operands) > 1 {
		return s.hold(operands[2], s.at, func(deviation expr.Expr) expr.Expr {
			score := s.real(expr.Divide, s.real(expr.Subtract, operands[0], operands[1]), deviation)
			return s.real(expr.Divide, s.density([]expr.Expr{score}), deviation)
		})
	}
	exponent := s.real(expr.Divide, s.real(expr.Power, operands[0], s.number(2)), s.number(-2))
	return s.real(expr.Divide, s.real(expr.Exponential, exponent), s.number(math.Sqrt(2*math.Pi)))
}

func (s speller) distribution(operands []expr.Expr) expr.Expr {
	score := operands[0]
	if len(operands) > 1 {
		score = s.real(expr.Divide, s.real(expr.Subtract, score, operands[1]), operands[2])
	}
	return s.real(expr.NormalBelow, score)
}

func (s speller) replaced(operands []expr.Expr) expr.Expr {
	return apply(s.at, model.String, expr.SubstituteAll, operands...)
}

// splitPlainly follows Ruby: the separator is no pattern, and one blank stands for any run of white space.
func (s speller) splitPlainly(operands []expr.Expr) expr.Expr {
	return s.hold(operands[0], s.at, func(whole expr.Expr) expr.Expr {
		return s.hold(operands[1], s.at, func(separator expr.Expr) expr.Expr {
			is := func(e expr.Expr, text string) expr.Expr {
				return apply(s.at, model.Boolean, expr.Equal, e, s.text(text))
			}
			words := apply(s.at, sequenceOfStrings, expr.Tokenize, whole, s.text(" \t\n\v\f\r"))
			parts := apply(s.at, sequenceOfStrings, expr.Split, whole, s.between(`\Q`, separator, `\E`))
			return choice(s.at, apply(s.at, model.Boolean, expr.Or, is(separator, " "), is(whole, "")), words, parts)
		})
	})
}

// matchesSomewhere follows Ruby: a part of the text may match, and `^` and `$` hold at each line.
func (s speller) matchesSomewhere(operands []expr.Expr) expr.Expr {
	return apply(s.at, model.Boolean, expr.Matches, operands[0], s.between("(?s:.*)(?m:", operands[1], ")(?s:.*)"))
}

// between joins three texts, into a constant if it can: the solver reads only such patterns.
func (s speller) between(before string, middle expr.Expr, after string) expr.Expr {
	if literal, ok := middle.(*expr.Literal); ok && literal.Value != nil {
		return s.text(before + string(literal.Value.(value.String)) + after)
	}
	return apply(s.at, model.String, expr.Concat, apply(s.at, model.String, expr.Concat, s.text(before), middle), s.text(after))
}

func (s speller) size(held expr.Expr) expr.Expr { return apply(s.at, model.Integer, expr.Size, held) }

func (s speller) mean(operands []expr.Expr) expr.Expr {
	return s.hold(operands[0], s.at, func(held expr.Expr) expr.Expr { return s.real(expr.Divide, s.real(expr.Sum, held), s.size(held)) })
}

// deviation is the standard deviation of a sample.
func (s speller) deviation(operands []expr.Expr) expr.Expr {
	return s.hold(operands[0], s.at, func(held expr.Expr) expr.Expr {
		return s.hold(s.mean([]expr.Expr{held}), s.at, func(mean expr.Expr) expr.Expr {
			squares := s.over(expr.Collect, held, s.at, func(each expr.Expr) expr.Expr {
				return s.real(expr.Power, s.real(expr.Subtract, each, mean), s.number(2))
			})
			variance := s.real(expr.Divide, s.real(expr.Sum, squares), s.real(expr.Subtract, s.size(held), s.number(1)))
			return s.real(expr.SquareRoot, variance)
		})
	})
}

func (s speller) scaled(operands []expr.Expr) expr.Expr {
	return s.hold(operands[1], s.at, func(factor expr.Expr) expr.Expr {
		return s.over(expr.Collect, operands[0], s.at, func(each expr.Expr) expr.Expr { return s.real(expr.Multiply, factor, each) })
	})
}

// pairwise combines the members that two sequences have at each position of the first.
func pairwise(op expr.Op) func(speller, []expr.Expr) expr.Expr {
	return func(s speller, operands []expr.Expr) expr.Expr {
		return s.hold(operands[0], s.at, func(first expr.Expr) expr.Expr {
			return s.hold(operands[1], s.at, func(second expr.Expr) expr.Expr {
				return s.over(expr.Collect, positionsIn(first), s.at, func(position expr.Expr) expr.Expr {
					return s.real(op, memberAt(first, position), memberAt(second, position))
				})
			})
		})
	}
}
