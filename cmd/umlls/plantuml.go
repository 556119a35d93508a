package main

import (
	"context"
	"embed"
	"errors"

	"umlls/analysis"
	"umlls/analysis/query"
)

// vetPlantUML says what a written diagram leaves out, and which of a model's constraints do not read back.
func (c console) vetPlantUML(ctx context.Context, drawing *query.Drawing) error {
	if drawing.Text == "" {
		return errors.New("--format plantuml writes only classes, a state, a witness or a sequence")
	}
	for _, note := range drawing.Notes {
		c.tell("PlantUML leaves out %s", note.Text)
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
			c.tell("line %d does not read back: %s", d.Span.Line(), d.Message)
		}
	}
	return nil
}
