package smt

import (
	"bufio"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"umlls/solver/rat"
)

// WriteSMTLIB writes the assertions and the assumptions as an SMT-LIB 2 script that ends in (check-sat).
// It states the terms as they were built, with none of the solver's own clauses or definitions, and each term once.
func (s *Solver) WriteSMTLIB(w io.Writer, assumptions ...Bool) error {
	out := script{s.encoder.b, bufio.NewWriter(w)}
	out.line("(set-logic ALL)")
	var written nodeTable[bool]
	for _, f := range slices.Concat(s.assertions, assumptions) {
		isWritten := func(r ref) bool { return r.index() == 0 || *written.at(r) }
		postOrder(ref(f), out.argsOf, isWritten, func(r ref) {
			*written.at(r) = true
			out.declare(r)
		})
		out.line("(assert %s)", out.formula(ref(f)))
	}
	out.line("(check-sat)")
	return out.w.Flush()
}

// script writes terms, each under a name made from its index.
type script struct {
	*Builder
	w *bufio.Writer
}

// line leaves an error for Flush to return.
func (s script) line(format string, args ...any) { _, _ = fmt.Fprintf(s.w, format+"\n", args...) }

func symbol(r ref) string { return fmt.Sprint("t", r.index()) }

func apply(operator string, operands ...string) string {
	return "(" + operator + " " + strings.Join(operands, " ") + ")"
}

// declare names a node. An equation defines it, since a reader may expand a define-fun at each use.
func (s script) declare(r ref) {
	n := s.node(r)
	sort := "Real"
	if n.kind >= kindBoolVar {
		sort = "Bool"
	} else if n.integer {
		sort = "Int"
	}
	s.line("(declare-const %s %s)", symbol(r), sort)
	switch n.kind {
	case kindBoolVar, kindNumVar, kindUndefined:
	default:
		s.line("(assert (= %s %s))", symbol(r), s.meaning(r))
	}
}

func (s script) formula(r ref) string {
	if value, ok := Bool(r).Const(); ok {
		return fmt.Sprint(value)
	}
	if r.negated() {
		return apply("not", symbol(r))
	}
	return symbol(r)
}

// operand writes a number as an Int, which it must then be, or as a Real.
func (s script) operand(r ref, integer bool) string {
	if k, ok := s.constantOf(Num{r}); ok {
		return numeral(k, integer)
	}
	if s.node(r).integer && !integer {
		return apply("to_real", symbol(r))
	}
	return symbol(r)
}

func numeral(k rat.Rat, integer bool) string {
	exact := k.Big()
	text := new(big.Int).Abs(exact.Num()).String()
	if !integer {
		text += ".0"
	}
	if !exact.IsInt() {
		text = apply("/", text, exact.Denom().String()+".0")
	}
	if k.Sign() < 0 {
		return apply("-", text)
	}
	return text
}

// meaning writes a node in terms of its operands.
func (s script) meaning(r ref) string {
	n := s.node(r)
	args := s.argsOf(r)
	numbers := s.numbersOf(r)
	switch n.kind {
	case kindLinear, kindTally:
		return s.sum(r)
	case kindNumIte:
		return apply("ite", s.formula(args[0]), s.operand(args[1], n.integer), s.operand(args[2], n.integer))
	case kindFloor:
		return apply("to_int", s.operand(args[0], false))
	case kindMul:
		return apply("*", s.operand(args[0], n.integer), s.operand(args[1], n.integer))
	case kindDiv, kindQuo:
		return s.ratio(n.kind, args[0], args[1])
	case kindAtMost, kindLimit:
		return s.bound("<=", args[0], numbers[0])
	case kindBelow:
		return s.bound("<", args[0], numbers[0])
	}
	operands := make([]string, len(args))
	for i, arg := range args {
		operands[i] = s.formula(arg)
	}
	return apply(map[kind]string{kindAnd: "and", kindXor: "xor", kindIte: "ite"}[n.kind], operands...)
}

func (s script) sum(r ref) string {
	n := s.node(r)
	args := s.argsOf(r)
	numbers := s.numbersOf(r)
	addends := make([]string, len(numbers))
	for i, k := range numbers {
		addends[i] = numeral(k, n.integer)
		if n.kind == kindTally {
			addends[i] = apply("ite", s.formula(args[i]), addends[i], "0")
		} else if i < len(args) {
			addends[i] = apply("*", addends[i], s.operand(args[i], n.integer))
		}
	}
	if len(addends) == 1 {
		return addends[0]
	}
	return apply("+", addends...)
}

func (s script) bound(relation string, x ref, k rat.Rat) string {
	integer := s.node(x).integer && k.IsInt()
	return apply(relation, s.operand(x, integer), numeral(k, integer))
}

// ratio writes a division. SMT-LIB leaves a zero divisor open, and rounds toward zero only what is not negative.
func (s script) ratio(k kind, dividend, divisor ref) string {
	integers := k == kindDiv && s.node(dividend).integer && s.node(divisor).integer
	x := s.operand(dividend, integers)
	y := s.operand(divisor, integers)
	zero := numeral(rat.Rat{}, integers)
	quotient := apply("/", x, y)
	if integers {
		quotient = apply("ite", apply(">=", x, zero), apply("div", x, y), apply("-", apply("div", apply("-", x), y)))
	} else if k == kindDiv {
		quotient = apply("ite", apply(">=", quotient, zero), apply("to_int", quotient), apply("-", apply("to_int", apply("-", quotient))))
	}
	return apply("ite", apply("=", y, zero), numeral(rat.Rat{}, k == kindDiv), quotient)
}
