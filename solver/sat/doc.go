// Package sat is an incremental CDCL solver with assumptions, cores and native
// cardinality constraints.
//
// It knows literals and nothing of what they stand for: arithmetic reaches it
// only through [Theory]. It must not read a clock or a random source, so the
// same calls always give the same answers. A [Solver] serves one goroutine at a
// time, and solvers share nothing.
//
// # Why it is our own
//
// umlls needs assumptions, cores and cancellation, without cgo. gini is not served as a Go module. gophersat 1.4.0 has
// no cores or cancellation, and its solvers share a buffer, so it is only a test oracle. A replacement would need Add,
// Solve with assumptions, Value, Why, cardinality constraints and the [Theory] hook.
//
// # The search
//
// All assumptions share one decision level. Two rules keep large easy problems from going quadratic: a backjump of over
// 100 levels goes back just one, and a restart waits until the search has itself undone as much as the restart would.
// Learned clauses are minimised, and then shrunk level by level. These settings are tuned on the encoder's formulas,
// and cost time on pigeonholes, for which clause learning needs exponential time anyway: settle counts with package lia
// first. There is no preprocessing, symmetry breaking or proof output.
package sat
