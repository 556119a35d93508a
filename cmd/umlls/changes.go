package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"umlls/analysis"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
	"umlls/lang/source"
)

func (c console) diff(changes []analysis.Change) error {
	for _, change := range changes {
		name := c.name(change.Before)
		if _, err := fmt.Fprint(c.out, udiff.Unified("a/"+name, "b/"+name, change.Before.Text, change.After)); err != nil {
			return err
		}
	}
	return nil
}

// rewrite changes all the files or none, since one fix may edit several.
func (c console) rewrite(ctx context.Context, changes []analysis.Change) error {
	// An interrupt waits until the drafts are gone or in place.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var batch disk.Batch
	defer batch.Discard()
	for _, change := range changes {
		if err := batch.Add(change.Before.Path, change.Before.Text, change.After); err != nil {
			return fmt.Errorf("no file is changed, because %s %w", render.Printable(c.name(change.Before)), err)
		}
		if ctx.Err() != nil {
			return errors.New("no file is changed, because the command was interrupted")
		}
	}
	if failed, err := batch.Commit(); err != nil {
		return fmt.Errorf("%s and the files after it are as they were, because it %w", render.Printable(disk.Relative(c.folder, failed)), err)
	}
	return nil
}

func (c console) leaveAlone(file *source.File, why error) {
	c.tell("%s is left alone, because it %v", c.name(file), why)
}
