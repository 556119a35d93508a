package project

import (
	"context"
	"maps"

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
func (f *Fork) Reload(ctx context.Context, before notation.Subject, texts map[*source.File]string) notation.Subject {
	if after := f.ReloadAll(ctx, []notation.Subject{before}, texts); after != nil {
		return after[0]
	}
	return nil
}

// ReloadAll is Reload for several subjects, which share the models that they use.
func (f *Fork) ReloadAll(ctx context.Context, before []notation.Subject, texts map[*source.File]string) (after []notation.Subject) {
	f.start(texts, before...)
	_, err := f.last.Run(ctx, func(c *memo.Context) {
		for _, subject := range before {
			after = append(after, subject.Base().Reload(Reader{c, f.project}))
		}
	})
	if err != nil {
		return nil
	}
	return after
}

// Read lets a function ask about the texts that a subject was made from. It fails if the context ends.
func (f *Fork) Read(ctx context.Context, subject notation.Subject, ask func(Reader)) error {
	f.start(nil, subject)
	_, err := f.last.Run(ctx, func(c *memo.Context) { ask(Reader{c, f.project}) })
	return err
}

// start begins anew from the files of some subjects.
func (f *Fork) start(texts map[*source.File]string, before ...notation.Subject) {
	f.last = f.project.db.Fork(f.last)
	// The project may have gone on to newer texts.
	files := map[string]*source.File{}
	for _, subject := range before {
		for _, used := range subject.Base().Uses {
			maps.Copy(files, used.Inputs)
		}
		maps.Copy(files, subject.Base().Inputs)
	}
	f.set(files, texts)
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

// LoadBeside loads a further file of a subject's notation against that subject's text, whether or not the request names it.
// It gives nil if the context ends.
func (f *Fork) LoadBeside(ctx context.Context, subject notation.Subject, name string) (other notation.Subject) {
	f.start(nil, subject)
	load := func(c *memo.Context) { other = Reader{c, f.project}.load(subject.Base().Notation, []string{name}) }
	if _, err := f.last.Run(ctx, load); err != nil {
		return nil
	}
	return other
}
