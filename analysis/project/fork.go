package project

import (
	"context"
	"strings"

	"umlls/analysis/memo"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Fork loads subjects from changed texts, and leaves the project as it is. It serves one goroutine.
type Fork struct {
	project *Project
	last    *memo.DB
}

// Fork makes a fork.
func (p *Project) Fork() *Fork { return &Fork{project: p} }

// Reload loads a subject again, with other texts for some of its files. It takes for granted that the same files
// belong together as before. It gives nil if the context ends.
func (f *Fork) Reload(ctx context.Context, before notation.Subject, texts map[*source.File]string) (after notation.Subject) {
	f.start(before, texts)
	if _, err := f.last.Run(ctx, func(c *memo.Context) { after = before.Base().Reload(Reader{c, f.project}) }); err != nil {
		return nil
	}
	return after
}

// start begins anew from the files of a subject.
func (f *Fork) start(before notation.Subject, texts map[*source.File]string) {
	f.last = f.project.db.Fork(f.last)
	// The project may have gone on to newer texts.
	for _, used := range before.Base().Uses {
		f.set(used.Inputs, texts)
	}
	f.set(before.Base().Inputs, texts)
}

func (f *Fork) set(files map[string]*source.File, texts map[*source.File]string) {
	for name, file := range files {
		if text, changed := texts[file]; changed {
			file = source.NewFile(name, text)
		}
		if file != nil {
			f.last.Set(f.project.text(name), content{file: file})
		}
	}
}

// Referrers loads the other subjects of a subject's notation that refer into its file, whether or not the request names them.
// It reports false if the context ends.
func (f *Fork) Referrers(ctx context.Context, to notation.Subject) (referrers []notation.Subject, ok bool) {
	own := to.Base()
	f.start(to, nil)
	_, err := f.last.Run(ctx, func(c *memo.Context) {
		r := Reader{c, f.project}
		for _, name := range r.Near(own.File.Path) {
			if name == own.File.Path || r.Notation(name) != own.Notation || !mentions(r.textOrNothing(name), own.File) {
				continue
			}
			if other := r.load(own.Notation, []string{name}); other != nil && other.Base().Inputs[own.File.Path] != nil {
				referrers = append(referrers, other)
			}
		}
	})
	return referrers, err == nil
}

// mentions spares loading a file that cannot refer to another. Only the start of a name is sought, since a URI may escape the rest.
func mentions(file, other *source.File) bool {
	name := other.Name()
	if end := strings.IndexFunc(name, func(r rune) bool { return r <= ' ' || r > 'z' || strings.ContainsRune("#%&'[]", r) }); end >= 0 {
		name = name[:end]
	}
	return strings.Contains(file.Text, name)
}
