package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"

	"umlls/analysis"
	"umlls/analysis/project/baseline"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

// earlierBaseline reads the file that is to be written anew. It refuses one that holds anything else, such as a model.
func (c console) earlierBaseline(typed string) (*baseline.File, error) {
	name := c.path(typed)
	data, err := os.ReadFile(disk.Native(name))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return &baseline.File{}, nil
	}
	if err != nil {
		return nil, err
	}
	// What is binary has no text, and so is no baseline.
	text, _ := source.Decode(data, unicode.UTF8)
	earlier, err := baseline.Read(source.NewFile(name, text))
	if err != nil {
		return nil, fmt.Errorf("%s is there and holds no baseline that umlls can read; remove it, or name another file", render.Printable(typed))
	}
	return earlier, nil
}

func (c console) writeBaseline(typed string, snapshot *analysis.Snapshot, earlier *baseline.File) error {
	name := c.path(typed)
	all, blind := snapshot.Baseline(earlier)
	text, err := all.Text(name)
	if err != nil {
		return err
	}
	if err := disk.Write(name, string(text)); err != nil {
		return fmt.Errorf("%s %w", render.Printable(typed), err)
	}
	_, err = fmt.Fprintf(c.out, "%s accepts %s\n", render.Printable(typed), source.Count(len(all.Entries), "finding"))
	if blind > 0 {
		_, _ = fmt.Fprintf(c.out, "what rests on %d of them stays unchecked: a missing file, or an error in the text\n", blind)
	}
	if snapshot.OverBudget {
		_, _ = fmt.Fprintln(c.out, "the budget ran out, so a longer run may find more")
	}
	return err
}
