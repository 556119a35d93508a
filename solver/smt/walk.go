package smt

import "slices"

// postOrder visits the nodes under root that are not done, children first. It
// keeps its own stack, since terms can be chains of any length. A node must be
// done once it has been visited.
func postOrder(root ref, children func(ref) []ref, done func(ref) bool, visit func(ref)) {
	root = root.plain()
	if done(root) {
		return
	}
	type frame struct {
		node ref
		rest []ref
	}
	stack := append(make([]frame, 0, 16), frame{root, children(root)})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.rest) == 0 {
			visit(top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		child := top.rest[0].plain()
		top.rest = top.rest[1:]
		if !done(child) {
			stack = append(stack, frame{child, children(child)})
		}
	}
}

// topDown lists the nodes under the roots, each after all its parents.
func topDown(roots []ref, children func(ref) []ref) []ref {
	var order []ref
	seen := map[ref]bool{}
	for _, root := range roots {
		postOrder(root, children, func(r ref) bool { return seen[r] }, func(r ref) {
			seen[r] = true
			order = append(order, r)
		})
	}
	slices.Reverse(order)
	return order
}

const pageSize = 64

// nodeTable keeps a T for each node. It is paged so that a small query on a
// large builder pays only for what it touches.
type nodeTable[T any] []*[pageSize]T

func (t *nodeTable[T]) at(r ref) *T {
	page := r.index() / pageSize
	if page >= len(*t) {
		*t = append(*t, make(nodeTable[T], page+1-len(*t))...)
	}
	if (*t)[page] == nil {
		(*t)[page] = new([pageSize]T)
	}
	return &(*t)[page][r.index()%pageSize]
}
