package analysis

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"

	"umlls/analysis/analyzers/design"
	"umlls/analysis/project/settings"
	"umlls/lang/source"
)

// Settings is what `umlls.toml` or an editor sets.
type Settings = settings.Settings

// MaxScope is the most objects of each class that can be asked for around a rule.
const MaxScope = settings.MaxScope

// IsSettings reports whether a file holds settings, so that a new one can change an answer.
func IsSettings(name string) bool { return path.Base(name) == settings.FileName }

// EditorSettings reads an editor's JSON settings for a folder, and says what is wrong with them.
func EditorSettings(ctx context.Context, fsys fs.FS, folder string, data []byte) (Settings, []string) {
	return settings.FromEditor(folder, data, settingsWorld{NewWorkspace(fsys).newPass(ctx, Request{})})
}

// settingsFor gives the settings for a folder's files: those of the nearest `umlls.toml`, over the editor's.
func (p *pass) settingsFor(folder string) Settings {
	written := p.writtenSettings(folder)
	for len(p.Defaults) > 0 {
		if defaults, found := p.Defaults[folder]; found {
			return written.Over(defaults)
		} else if folder == "." {
			break
		}
		folder = path.Dir(folder)
	}
	return written
}

// writtenSettings reads the nearest `umlls.toml` in a folder or above it.
func (p *pass) writtenSettings(folder string) Settings {
	found, known := p.now.settings[folder]
	if known {
		return found
	}
	var report source.Report
	if name := path.Join(folder, settings.FileName); !p.exists(name) && folder != "." {
		found = p.writtenSettings(path.Dir(folder))
	} else if file, err := p.read(name); file != nil {
		found = settings.Read(file, settingsWorld{p}, &report)
	} else if p.exists(name) {
		nowhere := source.NewFile(name, "").Span(0, 0)
		p.snapshot.Files = append(p.snapshot.Files, nowhere.File)
		report.Errorf(nowhere, source.Unreadable, "this file %v", err)
	}
	p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, report.Diagnostics...)
	p.now.settings[folder] = found
	return found
}

// searchPathOf lists the further folders in which a file's names are looked for.
func (p *pass) searchPathOf(name string) []string {
	return append(p.SearchPath[:len(p.SearchPath):len(p.SearchPath)], p.settingsFor(path.Dir(name)).SearchPath...)
}

// settingsByFolder reads the settings of each file of the check, and those that an editor has open.
func (p *pass) settingsByFolder() map[string]Settings {
	var folders []string
	for name := range p.now.files {
		folders = append(folders, path.Dir(name))
	}
	// A file that is passed over has a diagnostic too.
	for _, d := range p.snapshot.Skipped() {
		folders = append(folders, path.Dir(d.Span.File.Path))
	}
	for name := range p.Overlay {
		if IsSettings(name) {
			folders = append(folders, path.Dir(name))
		}
	}
	all := map[string]Settings{}
	for _, folder := range folders {
		if _, known := all[folder]; !known {
			all[folder] = p.settingsFor(folder)
		}
	}
	return all
}

func (s *Snapshot) settingsOf(file *source.File) Settings {
	if file == nil {
		return Settings{}
	}
	return s.settings[path.Dir(file.Path)]
}

// under gives the options with a folder's settings, where the command line left them open.
func (o SolveOptions) under(set Settings) SolveOptions {
	if !o.TimeoutGiven {
		o.Timeout = cmp.Or(set.Timeout, o.Timeout)
	}
	if !o.ScopeGiven {
		o.Scope = cmp.Or(set.Scope, o.Scope)
	}
	return o
}

// settingsWorld checks what settings name.
type settingsWorld struct{ *pass }

func (settingsWorld) DesignRules() []string { return design.BuiltIn().Names() }

func (w settingsWorld) Model(from *source.File, name string) (string, error) {
	target := w.resolve(from.Path, name)
	if w.peek(target) == nil {
		return "", w.unreadable[target]
	} else if !w.isModel(target) {
		return "", errors.New("declares no classes")
	}
	return target, nil
}

func (w settingsWorld) Folder(from *source.File, name string) (string, error) {
	target := w.resolve(from.Path, name)
	if info, err := fs.Stat(w.fsys, target); err != nil {
		return "", problem(err)
	} else if !info.IsDir() {
		return "", errors.New("is a file")
	}
	return target, nil
}
