// Package preempt lets long computations share the one thread of WebAssembly.
//
// There Go never interrupts a goroutine, so while one computes, no time-out fires and no message arrives.
// On other platforms the package costs nothing.
package preempt

import "context"

// Err is ctx.Err for the innermost loops of a long computation. It first lets run whatever may end the context.
func Err(ctx context.Context) error {
	giveWay()
	return ctx.Err()
}
