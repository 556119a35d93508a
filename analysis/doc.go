// Package analysis is the workspace: files go in, and an immutable Snapshot comes
// out, of which every question is asked. It is the one place that joins the front
// ends to the analyses. It reads only through the fs.FS that it is given, and
// must not know LSP, the command line, or how a report looks.
//
// Start at [Workspace.Check] in workspace.go, then read snapshot.go and solve.go.
//
// # Words
//
//   - A pass is one check under way. Its memory is what the next check may reuse.
//   - A product is what reading one model, script or study gave, with the files that it was made from.
//   - A model's parts are the Alf units, sheets and OCL documents that make it up.
//   - A study is a file that asks about models without being a part of one: ATL, graph rules or a partial model.
//   - A trial checks a copy of the text with a fix or a rename applied, before that is offered.
//
// # Files
//
// A file's name starts with its topic, and `topic_*.go` are the parts of `topic.go`. In the order of a check:
//
//	Finding files      notations, files, paths, settings
//	Binding to models  owners (sheets and documents), binding (scripts), assemble
//	Loading            models, uml, eclipse; products for reuse, faults for what an error spoils
//	No solver          scripts, operations, design, studies (atl, rules, mavo)
//	The result         snapshot, silencing, skipped
//	The solver         solve
//
// What can be asked of a snapshot:
//
//	Changes            repairs, fix, rename, format; edits has what they share
//	At a cursor        names, cursor, hover, hints
//	Others             query (`eval`), diagrams, preview (an edit's diagnostics without a check)
package analysis
