// Package process watches another program, so that the server does not outlive its editor.
package process

import (
	"context"
	"os"
)

// AfterExit calls a function once a process has ended, unless the context ends first. It never does so for a
// process that cannot be seen now: from inside a container, the editor's own is such a one.
func AfterExit(ctx context.Context, id int, then func()) {
	if id <= 0 {
		return
	}
	watched, err := os.FindProcess(id)
	if err != nil || isGone(watched) {
		return
	}
	go func() {
		if awaitExit(ctx, watched) {
			then()
		}
	}()
}
