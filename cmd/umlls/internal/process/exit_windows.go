package process

import (
	"context"
	"os"
)

// isGone has nothing to add, since Windows finds only a process that exists.
func isGone(*os.Process) bool { return false }

func awaitExit(ctx context.Context, p *os.Process) bool {
	_, err := p.Wait()
	return err == nil && ctx.Err() == nil
}
