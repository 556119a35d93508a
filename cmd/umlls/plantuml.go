package main

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"umlls/analysis"
	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/render"
)

// vetPlantUML says what a written diagram leaves out, and which of a model's constraints do not read back.
func (c console) vetPlantUML(ctx context.Context, drawing *query.Drawing) error {
	if drawing.Text == "" {
		return errors.New("--format plantuml writes only classes, a state, a witness or a sequence")
	}
	for _, note := range drawing.Notes {
		_, _ = fmt.Fprintln(c.err, "umlls: PlantUML leaves out", render.Printable(note.Text))
	}
	if drawing.Kind != query.ClassDiagram {
		return nil
	}
	var noDisk embed.FS
	again, err := analysis.NewWorkspace(noDisk).Check(ctx, analysis.Request{Overlay: map[string]string{"written.puml": drawing.Text}})
	if err != nil {
		return err
	}
	for _, d := range again.Diagnostics() {
		if d.IsError() || d.Skips() {
			_, _ = fmt.Fprintf(c.err, "umlls: line %d does not read back: %s\n", d.Span.Line(), render.Printable(d.Message))
		}
	}
	return nil
}
