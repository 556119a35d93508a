package query

import (
	"context"
	"errors"
	"slices"

	"umlls/analysis/diagram"
	"umlls/analysis/project"
	"umlls/analysis/script"
	"umlls/lang/source"
)

// sequences lists the scripts that call an operation.
func (about scene) sequences() (all []diagramSubject) {
	for _, s := range scripts(about.states) {
		if s.State == nil || !slices.ContainsFunc(s.Model.Operations(), s.HasCalled) {
			continue
		}
		draw := func(ctx context.Context, request DiagramRequest) (*diagram.Diagram, error) {
			var trace script.Trace
			if err := about.Project().Fork().Read(ctx, s, func(r project.Reader) { trace = script.TraceOf(ctx, r, s.File) }); err != nil {
				return nil, err
			}
			if len(trace.Calls) == 0 {
				return nil, NotFound{errors.New("no call of this script got as far as its operation")}
			}
			d := diagram.Sequence(s.File.Span(0, 0), trace.Calls, trace.Count)
			if trace.Unchecked {
				d.Notes = append(d.Notes, diagram.Element{Text: "the state is too large to check after each call", Mark: diagram.Faint})
			}
			if request.PlantUML {
				return inWriting(d.SequenceInPlantUML(), nil)
			}
			return d, nil
		}
		all = append(all, diagramSubject{s.File.Name(), s.File.Span(0, 0), []*source.Report{&s.Report, &modelOf(s).Report}, draw})
	}
	return all
}
