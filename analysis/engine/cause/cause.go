package cause

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Cause is why one constraint fails once.
type Cause struct {
	// Tree holds the blamed expressions.
	Tree *Node
	// Reads holds the blamed properties, sources before what is read from them. One may occur twice.
	Reads []*Read
}

func gather(root *Node) *Cause {
	c := &Cause{Tree: root}
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if len(n.Children) > 0 {
			if seen[n] {
				return
			}
			seen[n] = true
		}
		for _, child := range n.Children {
			visit(child)
		}
		if n.Read != nil {
			c.Reads = append(c.Reads, n.Read)
		}
	}
	visit(root)
	return c
}

// Fill gives a diagnostic the cause's properties, their places, the failing part of the rule, and the tree.
func (c *Cause) Fill(d *source.Diagnostic) {
	Blame(d, c.Reads...)
	failing, _ := c.focus()
	*d = d.See(failing.Expr.Span(), "this is %s, but must be %s", describe(failing.Value), describe(failing.Expected))
	d.Explanation = outline(nil, c.Tree, 0)
}

// Blame gives a diagnostic some properties as its cause, with the places that made them.
func Blame(d *source.Diagnostic, reads ...*Read) {
	named := map[string]bool{}
	placed := map[source.Related]bool{}
	for _, read := range reads {
		if name := read.Name(); !named[name] {
			named[name] = true
			d.Cause = append(d.Cause, name)
		}
		for _, origin := range read.Origins {
			if !placed[origin] && len(d.Related) < maxOrigins {
				placed[origin] = true
				d.Related = append(d.Related, origin)
			}
		}
	}
}

// The size of an explanation that can still be read.
const (
	maxOutlineLines    = 60
	maxOutlineChildren = 8
	maxOutlineDepth    = 12
)

func outline(steps []source.Step, n *Node, depth int) []source.Step {
	steps = append(steps, source.Step{Depth: depth, Code: n.Expr.Span().Excerpt(90), Text: n.verdict()})
	children := n.shown()
	for i, child := range children {
		if i == maxOutlineChildren || len(steps) >= maxOutlineLines || depth == maxOutlineDepth {
			return append(steps, source.Step{Depth: depth + 1, Text: fmt.Sprintf("and %d more", len(children)-i)})
		}
		steps = outline(steps, child, depth+1)
	}
	return steps
}

// shown lists the children that a reader needs: not a variable whose property is read, nor a wrapper that the text does not show.
func (n *Node) shown() []*Node {
	var shown []*Node
	for _, child := range n.Children {
		_, isVariable := child.Expr.(*expr.Var)
		switch apply, _ := child.Expr.(*expr.Apply); {
		case isVariable && n.Read != nil && child.Bindings == nil:
		case apply != nil && apply.Op == expr.AsSingleton:
			shown = append(shown, child.shown()...)
		case !slices.Contains(shown[:min(len(shown), maxOutlineChildren)], child):
			shown = append(shown, child)
		}
	}
	return shown
}

func (n *Node) verdict() string {
	text := "is " + describe(n.Value)
	if n.Read != nil {
		text = fmt.Sprintf("reads %s, which %s", n.Read.Name(), text)
	}
	if n.Expected != nil {
		text += ", expected " + describe(n.Expected)
	}
	if bound := n.bound(); bound != "" {
		text += " (for " + bound + ")"
	}
	return text
}

// bound writes the node's bindings as "i = pen".
func (n *Node) bound() string {
	var parts []string
	for _, b := range n.Bindings {
		switch {
		case b.Variable.Name != "":
			parts = append(parts, b.Variable.Name+" = "+describe(b.Value))
		case n.Read == nil:
			parts = append(parts, describe(b.Value))
		}
	}
	return strings.Join(parts, ", ")
}

func describe(v value.Value) string {
	if c, ok := v.(*value.Collection); ok && len(c.Members) == 0 {
		return "empty"
	} else if v == nil {
		return "undefined"
	}
	return value.Brief(v)
}
