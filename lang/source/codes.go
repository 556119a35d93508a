package source

import "slices"

// The codes, by what it takes to find them.
var (
	// StateCodes need a state, or a model that design rules take for one.
	StateCodes = []Code{
		InvariantViolated, InvariantBroken, NotEvaluable, MultiplicityViolated, CompositionViolated, SubsetsViolated, RedefinesViolated,
		PreconditionViolated, PostconditionViolated, ProtocolViolated, DesignRule, CommandFailed,
	}
	// SolverCodes are all found only once the solver has run.
	SolverCodes = []Code{
		Contradiction, Redundant, Exclusive, Undecided, Refinement, Decided, Incomplete, AlwaysViolates, RuleConflict, NeverApplies, MayViolate,
		UnreachableState, Redefinition,
	}
	// Codes lists them all.
	Codes = slices.Concat([]Code{Syntax, Unresolved, Type, WellFormedness, Encoding, Unreadable, Unsupported, Limit, UnusedIgnore},
		StateCodes, SolverCodes)
)

// CodeNames lists the codes as strings.
func CodeNames() []string {
	names := make([]string, len(Codes))
	for i, code := range Codes {
		names[i] = string(code)
	}
	return names
}
