//go:build !windows

package process

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

const pollGap = 500 * time.Millisecond

func isGone(p *os.Process) bool { return errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone) }

// awaitExit polls, since only its parent can wait for a process.
func awaitExit(ctx context.Context, p *os.Process) bool {
	for !isGone(p) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollGap):
		}
	}
	return true
}
