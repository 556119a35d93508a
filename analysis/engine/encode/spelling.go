package encode

import (
	"unicode/utf8"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// OnlyCompared is the Characters of a scope in which strings are identities.
const OnlyCompared = -1

const (
	// maxSpelt is the most characters of a string that are spelt out.
	maxSpelt = 24
	// maxSpeltForPattern takes its place for a pattern that needs more, as that of an account number does.
	maxSpeltForPattern = 40
)

// Spelling says how many characters of each string some expressions need spelt out.
// Any number is sound; with too few, less is decided.
func Spelling(roots ...expr.Expr) int {
	s := spelling{needed: OnlyCompared, longest: 4}
	for _, root := range roots {
		expr.Walk(root, s.visit)
	}
	if s.readsAll {
		s.longest = max(s.longest+s.digits, s.size)
	}
	if s.readsAnywhere {
		s.needed = max(s.needed, min(s.longest, maxSpelt))
	}
	return s.needed
}

// spelling gathers what expressions ask of strings.
type spelling struct {
	needed int
	// longest is past the length of each string literal, digits is that of the longest Integer literal, and
	// size the greatest small number that a length is compared with.
	longest, digits, size int
	// readsAnywhere says that some operation reads at no fixed place, and readsAll that one asks something of every character.
	readsAnywhere, readsAll bool
}

func (s *spelling) visit(x expr.Expr) {
	switch x := x.(type) {
	case *expr.Literal:
		switch v := x.Value.(type) {
		case value.String:
			s.longest = max(s.longest, utf8.RuneCountInString(string(v))+1)
		case value.Int, value.BigInt:
			s.digits = max(s.digits, len(value.AsBig(v).String()))
		}
	case *expr.Apply:
		s.visitOperation(x)
	}
}

func (s *spelling) visitOperation(x *expr.Apply) {
	if len(x.Arguments) == 0 {
		return
	}
	first, last := x.Arguments[0], x.Arguments[len(x.Arguments)-1]
	position, isFixed := literalOf[value.Int](last)
	switch {
	case x.Op == expr.Length:
		s.needed = max(s.needed, 0)
	case (x.Op == expr.Substring || x.Op == expr.CharacterAt) && isFixed:
		s.needed = max(s.needed, int(min(position, maxSpelt)), 0)
	case x.Op == expr.ToInteger || x.Op == expr.ToString && first.Type() == model.Integer:
		s.readsAnywhere, s.readsAll = true, true
	case x.Op == expr.Matches:
		s.readsAnywhere, s.readsAll = true, true
		if p := patternOf(x); p != nil {
			s.needed = max(s.needed, p.spelling())
		}
	case x.Op.OnStrings() || x.Op.OnNumbers() && first.Type() == model.String:
		s.readsAnywhere = true
	case x.Op.Compares():
		s.visitSize(first, last)
		s.visitSize(last, first)
	}
}

func (s *spelling) visitSize(measured, limit expr.Expr) {
	size, isFixed := literalOf[value.Int](limit)
	if length, ok := measured.(*expr.Apply); ok && length.Op == expr.Length && isFixed && size <= maxSpelt {
		s.size = max(s.size, int(size)+1)
	}
}

func literalOf[T value.Value](x expr.Expr) (v T, ok bool) {
	if literal, isLiteral := x.(*expr.Literal); isLiteral {
		v, ok = literal.Value.(T)
	}
	return v, ok
}
