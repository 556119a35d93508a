package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"umlls/analysis/project/baseline"
	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// EditorSettings reads an editor's JSON settings for a folder, and says what is wrong with them.
func (p *Project) EditorSettings(ctx context.Context, folder string, data []byte) (read settings.Settings, wrong []string) {
	// If the context ends, nobody waits for the answer.
	_, _ = p.Read(ctx, Request{Accepting: true}, func(r Reader) { read, wrong = settings.FromEditor(folder, data, settingsWorld{r}) })
	return read, wrong
}

// Settings gives the settings for a folder's files: those of the nearest `umlls.toml`, over the editor's.
func (r Reader) Settings(folder string) settings.Settings {
	return input(r, "settings", folder, func(r Reader, folder string) settings.Settings {
		set := r.SettingsFile(folder).Settings
		for ; ; folder = path.Dir(folder) {
			defaults, found := r.request().Defaults[folder]
			if found {
				set = set.Over(defaults)
			}
			if found || folder == "." {
				break
			}
		}
		if name := cmp.Or(r.givenBaseline(), set.Baseline); name != "" && r.accepting() {
			set.Accepted = r.baseline(name).File
		}
		return set
	}, deepEqual)
}

func (r Reader) accepting() bool {
	return input(r, "accepting", "", func(r Reader, _ string) bool { return r.request().Accepting }, same)
}

func (r Reader) givenBaseline() string {
	return input(r, "given baseline", "", func(r Reader, _ string) string { return r.request().Baseline }, same)
}

// readBaseline is a baseline, or why it cannot be read.
type readBaseline struct {
	*baseline.File
	err error
}

func (r Reader) baseline(name string) readBaseline {
	return Derived(r, "baseline", name, func(r Reader, name string) (read readBaseline) {
		file, err := r.File(name)
		if err != nil {
			return readBaseline{err: err}
		}
		read.File, read.err = baseline.Read(file)
		return read
	})
}

// SettingsFile is what a `umlls.toml` says, and what is wrong with it.
type SettingsFile struct {
	// File is nil if there is none.
	File *source.File
	settings.Settings
	Diagnostics []source.Diagnostic
}

// SettingsFile reads the nearest `umlls.toml` in a folder or above it.
func (r Reader) SettingsFile(folder string) SettingsFile {
	return Derived(r, "settings file", folder, func(r Reader, folder string) SettingsFile {
		name := path.Join(folder, settings.FileName)
		if !r.exists(name) && folder == "." {
			return SettingsFile{}
		}
		if !r.exists(name) {
			return r.SettingsFile(path.Dir(folder))
		}
		file, err := r.File(name)
		if err != nil {
			unreadable := source.Errorf(nowhereIn(name), source.Unreadable, "this file %v", err)
			return SettingsFile{File: unreadable.Span.File, Diagnostics: []source.Diagnostic{unreadable}}
		}
		var report source.Report
		read := settings.Read(file, settingsWorld{r}, &report)
		// One baseline serves a whole repository, whatever further settings its folders have.
		if read.Baseline == "" && folder != "." {
			read.Baseline = r.SettingsFile(path.Dir(folder)).Baseline
		}
		return SettingsFile{file, read, report.Diagnostics}
	})
}

// SearchPath lists the further folders in which a file's names are looked for.
func (r Reader) SearchPath(from string) []string { return r.searchPath(path.Dir(from)) }

func (r Reader) searchPath(folder string) []string {
	return input(r, "search path", folder, func(r Reader, folder string) []string {
		return slices.Concat(r.request().SearchPath, r.Settings(folder).SearchPath)
	}, slices.Equal)
}

// settingsWorld checks what settings name.
type settingsWorld struct{ Reader }

func (w settingsWorld) DesignRules() []string { return w.project.DesignRules() }

func (w settingsWorld) Model(from *source.File, name string) (string, error) {
	target := w.Resolve(from.Path, name)
	if err := w.Problem(target); err != nil {
		return "", err
	}
	if !notation.IsModel(w.Reader, target) {
		return "", errors.New("declares no classes")
	}
	return target, nil
}

func (w settingsWorld) Baseline(from *source.File, name string) (string, error) {
	target := w.Resolve(from.Path, name)
	// Where it is not heeded it need not be there, as before it is first written.
	if !w.accepting() || w.givenBaseline() != "" {
		return target, nil
	}
	return target, w.baseline(target).err
}

func (w settingsWorld) Folder(from *source.File, name string) (string, error) {
	target := w.Resolve(from.Path, name)
	if refusal := input(w.Reader, "no folder", target, Reader.whyNoFolder, same); refusal != "" {
		return "", errors.New(refusal)
	}
	return target, nil
}

func (r Reader) whyNoFolder(name string) string {
	switch info, err := fs.Stat(r.project.Disk, name); {
	case err != nil:
		return problem(err).Error()
	case !info.IsDir():
		return "is a file"
	}
	return ""
}
