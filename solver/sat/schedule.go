package sat

import "math"

const (
	// The focused mode forgets so fast that it decides the variables of the last conflict first.
	focusedDecay = 0.5
	stableDecay  = 0.98

	firstModeLength = 1000 // conflicts
	minRestartGap   = 2    // conflicts
	stableGap       = 512  // conflicts, times the Luby sequence
	restartMargin   = 1.1

	firstReduction = 1000 // conflicts
	reductionGap   = 300  // conflicts, times the root of the reductions so far
	// A reduction reads every watch, so it waits one more conflict for this many variables.
	varsPerConflict = 32
)

// schedule times restarts and reductions. It alternates between a focused mode,
// which restarts as soon as clauses get worse, and a stable one, which seldom does.
type schedule struct {
	recentGlue, usualGlue float64
	samples               float64

	stable      bool
	modeEnd     int64
	modeLength  int64
	lubyIndex   int64
	lubyValue   int64
	restartedAt int64 // in conflicts
	undoneThen  int64

	reductions    int
	nextReduction int64
}

// begin starts a search in focused mode.
func (s *schedule) begin(conflicts, undone int64) {
	s.stable = false
	s.modeLength = firstModeLength
	s.modeEnd = conflicts + firstModeLength
	s.restartedAt, s.undoneThen = conflicts, undone
	s.nextReduction = max(s.nextReduction, firstReduction)
}

func (s *schedule) observe(glue int) {
	s.samples++
	s.recentGlue += (float64(glue) - s.recentGlue) / min(s.samples, 32)
	s.usualGlue += (float64(glue) - s.usualGlue) / min(s.samples, 8192)
}

func (s *schedule) restartDue(conflicts, undone int64, depth int) bool {
	gap := conflicts - s.restartedAt
	switch {
	// Waiting until the search has itself undone as much as a restart would keeps
	// restarts to a fixed share of the time, however long the trail.
	case gap < minRestartGap || undone-s.undoneThen < int64(depth):
		return false
	case conflicts >= s.modeEnd:
		return true
	case s.stable:
		return gap >= stableGap*s.lubyValue
	default:
		return s.recentGlue > restartMargin*s.usualGlue
	}
}

func (s *schedule) restarted(conflicts, undone int64) {
	s.restartedAt, s.undoneThen = conflicts, undone
	switch {
	case conflicts >= s.modeEnd:
		if s.stable {
			s.modeLength *= 2
		}
		s.stable = !s.stable
		s.modeEnd = conflicts + s.modeLength
		s.lubyIndex, s.lubyValue = 1, 1
	case s.lubyIndex&-s.lubyIndex == s.lubyValue: // Knuth's reluctant doubling
		s.lubyIndex = s.lubyIndex + 1
		s.lubyValue = 1
	default:
		s.lubyValue *= 2
	}
}

// decay is the factor by which the activities of variables fade at a conflict.
func (s *schedule) decay() float64 {
	if s.stable {
		return stableDecay
	}
	return focusedDecay
}

func (s *schedule) reductionDue(conflicts int64) bool { return conflicts >= s.nextReduction }

func (s *schedule) reduced(conflicts int64, vars int) {
	s.reductions++
	s.nextReduction = conflicts + int64(reductionGap*math.Sqrt(float64(s.reductions+10))) + int64(vars/varsPerConflict)
}
