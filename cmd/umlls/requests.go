package main

import (
	"context"
	"errors"
	"fmt"

	"umlls/analysis"
	"umlls/analysis/project"
	"umlls/analysis/query"
	"umlls/cmd/umlls/internal/disk"
	"umlls/cmd/umlls/internal/render"
)

// path gives one spelling for a file, however the command line has it.
func (c console) path(typed string) string {
	return project.AsStored(disk.FS{}, disk.Path(c.folder, "."), disk.Path(c.folder, typed))
}

// request turns the paths of a command line into a request.
func (c console) request(paths []string) analysis.Request {
	request := analysis.Request{Home: c.path("."), Exclude: *c.exclude}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		request.Paths = append(request.Paths, c.path(path))
	}
	for _, folder := range *c.searchPath {
		request.SearchPath = append(request.SearchPath, c.path(folder))
	}
	return request
}

// question is the request of a command that asks one thing, and reports no diagnostics of design.
func (c console) question(paths []string) analysis.Request {
	request := c.request(paths)
	request.NoDesignRules = true
	return request
}

// load checks what a request names, without the solver.
func (c console) load(ctx context.Context, request analysis.Request) (*analysis.Snapshot, error) {
	snapshot, err := analysis.NewWorkspace(disk.FS{}).Check(ctx, request)
	return snapshot, c.inUsersTerms(err)
}

// read loads the paths of such a command.
func (c console) read(ctx context.Context, paths []string) (*analysis.Snapshot, error) {
	return c.load(ctx, c.question(paths))
}

func (c console) subject(ctx context.Context, paths []string) (*query.Subject, error) {
	snapshot, err := c.read(ctx, paths)
	if err != nil {
		return nil, err
	}
	return snapshot.Subject()
}

// inUsersTerms writes the path in an error as the user would.
func (c console) inUsersTerms(err error) error {
	if unreadable, ok := errors.AsType[*project.PathError](err); ok {
		return fmt.Errorf("%s %w", render.Printable(disk.Relative(c.folder, unreadable.Path)), unreadable.Problem)
	}
	return err
}
