package smt

import "context"

// Observer hears of a check that has ended. It is called on the solver's goroutine, and may only read from the solver.
type Observer func(s *Solver, assumptions []Bool, result Result)

type observerKey struct{}

// WithObserver returns a context under which each check tells an observer, so that another solver can confirm it.
func WithObserver(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

func (s *Solver) tellObserver(ctx context.Context, assumptions []Bool) {
	if observer, ok := ctx.Value(observerKey{}).(Observer); ok {
		observer(s, assumptions, s.result)
	}
}
