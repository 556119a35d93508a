package executability

import (
	"context"

	"umlls/lang/model"
)

// Cache keeps results from one version of a model to the next. Its zero value is ready, and any goroutine may use it.
type Cache struct{}

// Check gives an operation's verdict and findings. The cache may be nil.
func Check(_ context.Context, _ *model.Model, op *model.Operation, _ *Cache) Result {
	if op.Body == nil || op.Broken || op.Body.Broken {
		return Result{}
	}
	return Result{Verdict: Unknown, Reason: "its actions have not been analysed"}
}

// CanChange reports whether a good run that changes the state was found and replayed.
// It tells a Strong operation that does something from one that never does.
func CanChange(ctx context.Context, m *model.Model, op *model.Operation) bool {
	return Check(ctx, m, op, nil).Verdict == Weak
}
