//go:build js

// Command playground is the language server as WebAssembly, for the page in editors/playground.
// It runs in a worker, and has no disk: the page keeps all its files open.
package main

import (
	"context"
	"io/fs"
	"log"
	"runtime/debug"
	"syscall/js"
	"testing/fstest"

	"umlls/server"
)

// folder is where the page's files seem to lie.
const folder = "playground"

func main() {
	// Collections stop the only thread, so they are rare until the heap is large: a browser never takes memory back.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(1 << 30)

	page := js.Global().Get("page")
	disk := fstest.MapFS{folder: {Mode: fs.ModeDir}}
	noProcesses := func(context.Context, int, func()) {}
	if err := server.Serve(context.Background(), newInbox(page), &outbox{port: page}, disk, noProcesses); err != nil {
		log.Fatal(err)
	}
}
