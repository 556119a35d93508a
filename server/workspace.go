package server

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis"
	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

func (s *server) addFolders(folders []protocol.WorkspaceFolder) {
	for _, folder := range folders {
		if path, onDisk := diskPath(folder.URI); onDisk && !slices.Contains(s.folders, path) {
			s.folders = append(s.folders, path)
		}
	}
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, folder := range params.Event.Removed {
		removed, _ := diskPath(folder.URI)
		s.folders = slices.DeleteFunc(s.folders, func(path string) bool { return path == removed })
	}
	s.addFolders(params.Event.Added)
	s.readSettings()
	s.askForSettings()
	s.recheck()
	return nil
}

// everyFile is watched because a folder that is moved or deleted is reported
// under its own name only, and a script may open a file of any name.
const everyFile = `{"watchers":[{"globPattern":"**/*"}]}`

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) error {
	if slices.ContainsFunc(params.Changes, s.matters) {
		s.touched = maps.Collect(maps.All(s.touched))
		for _, event := range params.Changes {
			if path, onDisk := diskPath(event.URI); onDisk && s.matters(event) {
				s.touched[path]++
			}
		}
		s.readSettings()
		s.recheck()
	}
	return nil
}

// matters reports whether a change on disk can change an answer. The others must not cost the solver its work.
func (s *server) matters(event protocol.FileEvent) bool {
	path, onDisk := diskPath(event.URI)
	if _, open := s.documents[path]; open || !onDisk {
		return false
	}
	snapshot := s.checker.latest.snapshot.Load()
	switch {
	case snapshot == nil, analysis.Notations.Handles(path), settings.IsFile(path), snapshot.File(path) != nil, snapshot.Project().Needs(path):
		return true
	case event.Type == protocol.FileChangeTypeCreated:
		info, err := fs.Stat(s.fsys, path)
		return err == nil && info.IsDir()
	case event.Type == protocol.FileChangeTypeDeleted:
		return slices.ContainsFunc(snapshot.Files(), func(file *source.File) bool { return strings.HasPrefix(file.Path, path+"/") })
	}
	return false
}
