package project

import (
	"io/fs"
	"path"
	"slices"

	"umlls/analysis/project/ignore"
	"umlls/analysis/project/settings"
	"umlls/lang/notation"
)

// IgnoreFile is what git's list of patterns is called.
const IgnoreFile = ".gitignore"

// standing is what the folders above a folder, and its own files of settings, say of what lies in it.
type standing struct {
	// root is that of its repository. Without `.git`, the working folder or a requested one stands in; else it is "".
	root  string
	inGit bool
	// ignored is no part of the project. What is excluded or, by an editor, hidden is only not to be checked.
	ignored, excluded, hidden ignore.List
}

func (s standing) excludes(name string, isFolder bool) bool {
	return s.excluded.Has(name, isFolder) || s.hidden.Has(name, isFolder)
}

func (s standing) leavesOut(name string, isFolder bool) bool {
	return s.ignored.Has(name, isFolder) || s.excludes(name, isFolder)
}

// standingOf takes for granted that the folder is wanted, so a pattern that names it or one above it does not count.
func (r Reader) standingOf(folder string) standing {
	return input(r, "standing", folder, func(r Reader, folder string) (s standing) {
		if folder != "." {
			s = r.standingOf(path.Dir(folder))
			s.ignored, s.excluded, s.hidden = s.ignored.Inside(folder), s.excluded.Inside(folder), s.hidden.Inside(folder)
		}
		return r.enter(s, folder)
	}, deepEqual)
}

func (r Reader) enter(s standing, folder string) standing {
	request := r.request()
	_, noGit := fs.Stat(r.project.Disk, path.Join(folder, ".git"))
	// A requested folder takes the place of the working one if it lies elsewhere.
	isHome := folder == request.Home || !notation.IsBelow(folder, request.Home) && slices.Contains(request.Paths, folder)
	if noGit == nil || isHome && s.root == "" {
		s.root, s.inGit, s.ignored = folder, noGit == nil, nil
	}
	if file := r.readText(path.Join(folder, IgnoreFile)).file; file != nil && s.root != "" {
		s.ignored = slices.Concat(s.ignored, ignore.Read(folder, file.Text))
	}
	if file := r.readText(path.Join(folder, settings.FileName)).file; file != nil {
		s.excluded = slices.Concat(s.excluded, settings.Excluded(file))
	}
	if defaults, found := request.Defaults[folder]; found {
		s.hidden = defaults.Exclude
	}
	for _, text := range request.Exclude {
		if pattern, ok := ignore.Parse(folder, text); ok && isHome {
			s.excluded = append(slices.Clip(s.excluded), pattern)
		}
	}
	return s
}

// isWanted reports whether a search of a file's folder would take it.
func (r Reader) isWanted(name string) bool {
	return !r.standingOf(path.Dir(name)).leavesOut(name, false) && r.disowned(name) == ""
}

// The most folders that are searched below one, in a repository and elsewhere. The working folder may well be a user's home.
const maxFoldersInGit, maxFoldersElsewhere = 50_000, 2_000

// tree is the files in a folder and below it that git does not ignore, the shallowest first.
type tree struct{ wanted, excluded []string }

func (r Reader) treeOf(top string) tree {
	return Derived(r, "tree", top, func(r Reader, top string) (found tree) {
		type stop struct {
			folder   string
			excluded bool
		}
		most := maxFoldersElsewhere
		if r.standingOf(top).inGit {
			most = maxFoldersInGit
		}
		queue := []stop{{folder: top}}
		for i := 0; i < min(len(queue), most); i++ {
			at := queue[i]
			s, within := r.standingOf(at.folder), r.listing(at.folder)
			for _, name := range within.files {
				switch {
				case s.ignored.Has(name, false):
				case at.excluded || s.excludes(name, false):
					found.excluded = append(found.excluded, name)
				default:
					found.wanted = append(found.wanted, name)
				}
			}
			for _, folder := range within.folders {
				if !s.ignored.Has(folder, true) {
					queue = append(queue, stop{folder, at.excluded || s.excludes(folder, true)})
				}
			}
		}
		return found
	})
}
