package expr

import (
	"fmt"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// AppendMeaning appends a description of some code, and of all code that it can run, that leaves out
// places and layout. Code with the same description means the same, given the same class hierarchy.
func AppendMeaning(text []byte, start *model.Code) []byte {
	for _, code := range Reach(start) {
		text = fmt.Appendf(text, "code %d %v\n", code.Dialect, code.Broken)
		text = appendTree(text, code.Expr)
	}
	return text
}

func appendTree(text []byte, e Expr) []byte {
	text = fmt.Appendf(text, "(%T %s ", e, e.Type())
	text = appendDetails(text, e)
	Children(e, func(child Expr) { text = appendTree(text, child) })
	return append(text, ')')
}

func appendDetails(text []byte, e Expr) []byte {
	switch e := e.(type) {
	case *Literal:
		return fmt.Appendf(text, "%q", value.Format(e.Value))
	case *Var:
		return fmt.Append(text, e.Variable.Slot)
	case *Attribute:
		return fmt.Append(text, e.Property.FullName(), e.Property.Derive != nil, e.Pre)
	case *Navigate:
		text = fmt.Append(text, e.Role.From, e.Role.To, e.Pre)
		for _, view := range e.Role.Association.Sources() {
			text = fmt.Append(text, view.Association.Name, view.Ends)
			for _, end := range view.Association.Ends {
				text = fmt.Append(text, end.Name, end.Type, end.Derive != nil, end.Repeats())
			}
		}
	case *Part:
		return append(text, e.Name...)
	case *Call:
		for _, class := range e.Operation.Owner.Family() {
			version := e.Operation.VersionIn(class)
			text = fmt.Append(text, class.Name, " ", version.FullName(), version.Query != nil, version.Broken, e.Pre)
		}
	case *Construct:
		text = fmt.Append(text, e.Names)
		if e.Class != nil {
			for _, class := range e.Class.Lineage() {
				if constructor := class.Constructor(); constructor != nil {
					text = fmt.Append(text, constructor.Signature(), constructor.Passes)
				}
			}
		}
	case *Apply:
		return fmt.Append(text, e.Op, e.Float)
	case *TypeTest:
		return fmt.Append(text, e.Op, e.Target)
	case *AllInstances:
		return fmt.Append(text, e.Pre)
	case *InState:
		return append(text, e.State.Signature()...)
	case *Let:
		return fmt.Append(text, e.Variable.Slot)
	case *Loop:
		return fmt.Append(text, e.Kind, e.Variables[0].Slot, len(e.Variables), e.Variables[0].Type)
	case *Collection:
		for _, item := range e.Items {
			text = fmt.Append(text, item.Last != nil)
		}
	}
	return text
}
