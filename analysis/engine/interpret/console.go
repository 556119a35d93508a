package interpret

import (
	"math/big"
	"slices"
	"strings"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Console is where a run writes its output, and reads its input.
type Console interface {
	Write(text string)
	// ReadLine gives a line without its end, and reports false if there is none left.
	ReadLine() (string, bool)
}

func (r *Runner) opaque(s *action.Opaque, f *eval.Frame) {
	switch {
	case s.Prints != nil:
		r.print(r.Evaluator.Eval(s.Prints, f), s.EndsLine)
	case s.Reads && r.Console != nil:
		f.Slots[s.Assigns[0].Slot] = r.read(s.Assigns[0], s.At)
	case s.Writes || len(s.Assigns) > 0:
		eval.Stop(eval.NotEvaluable, s.At, "%s", s.Reason)
	}
}

func (r *Runner) print(v value.Value, endsLine bool) {
	text, isText := v.(value.String)
	if !isText {
		text = value.String(value.Rounded(v))
	}
	if endsLine {
		text += "\n"
	}
	// So the limit on steps also limits the output.
	r.Evaluator.Spend(writeCost + len(text))
	if r.Console != nil {
		r.Console.Write(string(text))
	}
}

func (r *Runner) read(into *model.Variable, at source.Span) value.Value {
	line, ok := r.Console.ReadLine()
	r.Evaluator.Poll()
	if !ok && into.Multiplicity != nil && into.Multiplicity.Allows(0) {
		return nil
	}
	if !ok {
		eval.Stop(eval.NotEvaluable, at, "it asks for input, and there is none left")
	}
	if into.Type != model.Integer {
		return value.String(line)
	}
	n, ok := new(big.Int).SetString(strings.TrimSpace(line), 10)
	if !ok {
		eval.Stop(eval.NotEvaluable, at, "it asks for an integer, and the input is %s", value.Brief(value.String(line)))
	}
	return value.Integer(n)
}

// maxCallsShown bounds the calls that are listed for one failure.
const maxCallsShown = 8

// withCalls adds the calls that were under way when a statement failed, the innermost first.
func (r *Runner) withCalls(d source.Diagnostic) source.Diagnostic {
	if !r.ListsCalls {
		return d
	}
	for i, c := range slices.Backward(r.calls) {
		switch depth := len(r.calls) - i; {
		case depth < maxCallsShown || i == 0:
			d = d.See(c.at, "inside %s, which is called here", c)
		case depth == maxCallsShown:
			d = d.See(c.at, "inside %s, from here outward", source.Count(i, "further call"))
		}
	}
	return d
}
