//go:build unix

package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
)

// forgetOwnPeak keeps this program's memory out of the figures: on Linux a child starts with its parent's peak.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakMemory(ended *os.ProcessState) string {
	kilobytes := ended.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		kilobytes /= 1024
	}
	return fmt.Sprintf("%d MB", kilobytes/1024)
}
