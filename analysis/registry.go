package analysis

import (
	"umlls/analysis/analyzers/completeness"
	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/design"
	"umlls/analysis/analyzers/graphrules"
	"umlls/analysis/analyzers/machines"
	"umlls/analysis/analyzers/operations"
	"umlls/analysis/analyzers/partial"
	"umlls/analysis/analyzers/states"
	"umlls/analysis/analyzers/transformation"
	"umlls/analysis/check"
	"umlls/analysis/script"
	"umlls/lang/notation"
	"umlls/lang/notation/alf"
	"umlls/lang/notation/atl"
	"umlls/lang/notation/completeocl"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/henshin"
	"umlls/lang/notation/markdown"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/mermaid"
	"umlls/lang/notation/oclinecore"
	"umlls/lang/notation/plantuml"
	"umlls/lang/notation/rules"
	"umlls/lang/notation/staruml"
	"umlls/lang/notation/uml"
	"umlls/lang/notation/use"
)

// Notations lists every kind of file that umlls reads. Those that add to a model do so in this order.
var Notations = notation.Registry{
	alf.Sheets,
	use.Notation,
	script.Notation,
	alf.Units,
	completeocl.Notation,
	ecore.Notation,
	uml.Notation,
	ecore.States,
	atl.Notation,
	mavo.Notation,
	rules.Notation,
	henshin.Notation,
	plantuml.Notation,
	mermaid.Notation,
	markdown.Notation,
	staruml.Notation,
	oclinecore.Notation,
}

// analyzers lists every analysis that a check runs.
var analyzers = []*check.Analyzer{
	states.Analyzer,
	design.Analyzer,
	operations.Analyzer,
	machines.Analyzer,
	consistency.Analyzer,
	completeness.Analyzer,
	transformation.Analyzer,
	graphrules.Analyzer,
	partial.Analyzer,
}
