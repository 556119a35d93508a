//go:build !unix

package main

import "os"

func forgetOwnPeak() {}

func peakMemory(*os.ProcessState) string { return "not measured" }
