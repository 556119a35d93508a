// Package check runs the analyzers on a project's subjects, at two speeds, and joins what they find into an
// immutable Snapshot. It owns the caching, the order and the merge of results, and what settings and comments hide.
// It must know no notation and no one analysis.
//
// # The order of solving
//
// The command line gives each subject all its time, in turn. The server ranks them (schedule.go): first those that rest
// on the file last opened or edited, then those of the other open files, then the rest.
//
//   - A subject first gets a try of 0.5 s. If another that is as urgent needs the solver by then, it is put off until
//     all have had theirs.
//   - Within a rank, one short try runs at a time, and one long one. A subject never waits for a long try of a later
//     rank.
//   - Diagnostics are published as each subject ends, and in a long try as each analysis does. Lenses are refreshed
//     when all have ended, and earlier if the first rank has and another subject is hard.
//   - An edit stops the subjects that rest on its file. The others go on, and each keeps its own memo.DB.
//
// # After an edit
//
// An edited model is typed anew, with all that import it, and its scripts run again. Invariants and design rules are
// evaluated only on the objects whose rule changed, or read something that did. Causes are all made again, since lines
// may have moved. The solver takes only the groups whose meaning changed, and the operations whose digest did, which
// covers their callees and the classes and constraints involved. The disk is not looked at between keystrokes; at each
// pause, sizes and times are compared.
package check
