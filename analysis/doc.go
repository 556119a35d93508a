// Package analysis is the entry point: files go in, and an immutable Snapshot comes out, of which every question is
// asked. It lists the notations and the analyzers, in registry.go, and joins the packages below it. It reads only
// through the fs.FS that it is given, and must not know LSP, the command line, or how a report looks.
//
// docs/internals/architecture.md describes those packages.
package analysis
