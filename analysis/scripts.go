package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/interpret"
	"umlls/analysis/engine/validate"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// maxOpens bounds how often one script, with all its parts, opens another file.
const maxOpens = 10_000

// ranScript is a script with the state that it ends in.
type ranScript struct {
	product
	file *source.File
	// used holds each model that the script has used, and chosen the one that it did not open itself.
	used   []*loadedModel
	chosen string
	// session and runner are nil if the script never had a model.
	session *use.Session
	runner  *interpret.Runner
	// instance is set for an `.xmi` file, and subjects for a document that constrains Ecore.
	instance *ecore.Instance
	subjects []*source.File
	// found is what the check of the state found.
	found  []source.Diagnostic
	result *validate.Result
	// plain is set if an editor's preview can follow edits to the script.
	plain *plainScript
	// answers holds the values of its queries, for an editor.
	answers []Hint
}

// scriptRun is a script while it runs.
type scriptRun struct {
	*pass
	*ranScript
	open    []*source.File
	opens   int
	stopped bool
	// checkLine is the last `check`, while no command has followed it.
	checkLine source.Span
	// performed counts the statements that were run.
	performed int
	// querySteps counts the work done for answers.
	querySteps int
	// done and undone serve `undo` and `redo`; done is kept only if some file has that word.
	undoable bool
	done     []doneCommand
	undone   []use.Command
}

type doneCommand struct {
	use.Command
	before interpret.Checkpoint
}

func (p *pass) script(file *source.File) {
	ran := p.scripts[file.Path]
	if ran == nil || !p.stillRight(ran) {
		ran = &ranScript{product: p.newProduct(file), file: file}
		if p.Editor && !strings.Contains(file.Text, "/*") && !strings.Contains(file.Text, `\`) {
			ran.plain = &plainScript{}
		}
		run := &scriptRun{pass: p, ranScript: ran}
		if run.include(file); ran.runner != nil && !run.stopped {
			run.check(p.earlierResult(file))
			ran.report.Diagnostics = append(ran.report.Diagnostics, ran.runner.Unfinished()...)
		}
	}
	p.now.scripts[file.Path] = ran
}

func (p *pass) stillRight(ran *ranScript) bool {
	if !p.current(&ran.product) || ran.runner == nil {
		return false
	}
	if chosen, _ := p.modelFor(ran.file); ran.chosen != "" && chosen != ran.chosen {
		return false
	}
	return !slices.ContainsFunc(ran.used, func(used *loadedModel) bool { return p.model(used.file) != used })
}

func (r *scriptRun) include(file *source.File) {
	r.open = append(r.open, file)
	r.undoable = r.undoable || strings.Contains(file.Text, "undo")
	quit := false
	for command := range use.Commands(file) {
		if quit && command.Kind != use.Quit {
			r.report.Add(source.Skipf(command.At, "the rest of this file is not checked, because it comes after `quit`"))
			break
		}
		if r.stopped {
			r.plain = nil
			break
		}
		if quit = command.Kind == use.Quit; quit {
			r.plain = nil
			continue
		}
		if r.followChecks(command); command.Kind == use.Check {
			continue
		}
		failures, performed, started := r.report.Failures, r.performed, r.runner != nil
		r.perform(command)
		if command.Kind == use.Open && !started && r.plain != nil {
			r.plain.start = command.At.End + 1
		} else {
			r.plain = r.plain.note(command, r.performed > performed, r.report.Failures > failures)
		}
	}
	r.open = r.open[:len(r.open)-1]
}

// followChecks names each `check` line whose state is changed again, since only the last state is checked.
func (r *scriptRun) followChecks(command use.Command) {
	switch {
	case command.Kind == use.Check && r.runner != nil:
		r.checkLine = command.At
		if r.plain != nil {
			r.plain.end = cmp.Or(r.plain.end, command.At.Start)
		}
	case command.Kind != use.Ask && r.checkLine.Known():
		name := fmt.Sprint("line ", r.checkLine.Line())
		r.report.Add(source.SkipPart(r.checkLine, "the state at", name, "it checks only the one that the script ends in"))
		r.checkLine, r.plain = source.Span{}, nil
	}
}

func (r *scriptRun) perform(command use.Command) {
	switch command.Kind {
	case use.Open:
		r.openFile(command.At)
	case use.Unknown:
		r.report.Add(use.Misspelt(command))
		if chosen, _ := r.modelFor(r.file); r.session != nil || chosen != "" && r.chooseModel(command.At) {
			r.session.Refuse(command)
		}
	case use.Foreign:
		r.report.Warningf(command.At, source.Unsupported, "umlls does not run `%s`, so the state may differ from USE's from here on", command.At.Excerpt(40))
	default:
		if r.runner != nil || r.chooseModel(command.At) {
			r.performOnState(command)
		}
	}
}

func (r *scriptRun) performOnState(command use.Command) {
	switch command.Kind {
	case use.Ask:
		r.answer(r.session.Ask(command), command.At)
	case use.Reset:
		r.start(r.used[len(r.used)-1])
	case use.Undo:
		if last := len(r.done) - 1; last >= 0 {
			r.runner.Restore(r.done[last].before)
			r.done, r.undone = r.done[:last], append(r.undone, r.done[last].Command)
		}
	case use.Redo:
		if last := len(r.undone) - 1; last >= 0 {
			r.do(r.undone[last])
			r.undone = r.undone[:last]
		}
	default:
		r.undone = nil
		r.do(command)
	}
}

func (r *scriptRun) do(command use.Command) {
	entry := doneCommand{Command: command}
	if r.undoable {
		entry.before = r.runner.Checkpoint()
	}
	failures := r.report.Failures
	for body := range r.session.Actions(command) {
		if r.performed++; r.plain != nil && !interpret.IsPlain(body.Stmt) {
			r.plain = nil
		}
		if err := r.runner.Run(body); err != nil {
			r.stopped = errors.Is(err, interpret.ErrExhausted)
			r.session.Lose(command)
			return
		}
	}
	if r.undoable && r.report.Failures == failures {
		r.done = append(r.done, entry)
	}
}

func (r *scriptRun) chooseModel(at source.Span) bool {
	var choices []string
	if r.chosen, choices = r.modelFor(r.file); r.chosen == "" {
		r.report.Add(unbound(at, "script", choices))
	} else if file, err := r.read(r.chosen); err != nil {
		r.report.Errorf(at, source.Unresolved, "this script's model, %s, %v", source.NewFile(r.chosen, "").Name(), err)
	} else {
		r.inputs[file.Path] = file
		r.start(r.model(file))
	}
	r.stopped = r.runner == nil
	return !r.stopped
}

// start begins an empty state.
func (r *scriptRun) start(loaded *loadedModel) {
	r.used = append(r.used, loaded)
	r.runner = interpret.New(r.ctx, &r.report)
	r.session = &use.Session{Model: loaded.model, Globals: r.runner, Cache: &r.trees, Report: &r.report}
	r.runner.Doubtful = func(read *cause.Read) bool { return doubts(r.session.Refused)(read) }
	if r.done, r.undone = nil, nil; r.plain != nil {
		r.runner.KeepOverwritten()
	}
}

func (r *scriptRun) openFile(at source.Span) {
	name := at.Text()
	if name == "" {
		r.report.Errorf(at, source.Syntax, "expected the name of a file to open")
		return
	}
	if kind := strings.ToLower(name[strings.LastIndex(name, ".")+1:]); kind == "invs" || kind == "assl" || kind == "testsuite" {
		r.report.Warningf(at, source.Unsupported, "umlls does not read `.%s` files, so `%s` is left out", kind, name)
		return
	}
	file, err := r.opener(&r.product)(at.File, name)
	r.opens++
	switch {
	case err != nil:
		// Every later command would fail for the lack of what this one declares.
		r.report.Errorf(at, source.Unresolved, "the file `%s` %v", name, err)
		r.stopped = true
	case r.opens > maxOpens:
		r.report.Errorf(at, source.Limit, "the script stops here, because it has opened files %d times, which is the limit", maxOpens)
		r.stopped = true
	case slices.Contains(r.open, file):
		r.report.Errorf(at, source.WellFormedness, "`%s` is already being read, so opening it here would never end", name)
	case r.isModel(file.Path):
		r.start(r.model(file))
	default:
		r.plain = nil
		r.include(file)
	}
}

// job is the check of the state that the script ends in.
func (r *ranScript) job() validate.Job {
	job := validate.Job{Model: r.session.Model, State: r.runner.State, Name: r.file.Name()}
	if refused := r.session.Refused; len(refused) > 0 {
		job.Doubtful = doubts(refused)
	}
	return job
}

// earlierResult is what the last check found of a state, or nil.
func (p *pass) earlierResult(file *source.File) *validate.Result {
	if ran := p.scripts[file.Path]; ran != nil {
		return ran.result
	}
	return nil
}

func (r *scriptRun) check(earlier *validate.Result) {
	job := r.job()
	job.Earlier, job.Revisable = earlier, r.plain != nil
	r.result, _ = validate.Check(r.ctx, job)
	r.found = r.result.Diagnostics
	r.snapshot.Work.Evaluated += r.result.Evaluated
}

// doubts tells which properties a refused command was probably meant to change, given the words of each such command.
func doubts(refused [][]string) func(*cause.Read) bool {
	byWord := map[string][][]string{}
	for _, words := range refused {
		for _, word := range words {
			byWord[word] = append(byWord[word], words)
		}
	}
	return func(read *cause.Read) bool {
		return slices.ContainsFunc(byWord[read.Object.Name], func(words []string) bool {
			name := read.Property
			if read.Association != nil {
				name = read.Association.Name
			}
			nearest, _ := source.Nearest(name, words)
			return (read.Unset || read.Association != nil) && (nearest != "" || slices.Contains(words, name))
		})
	}
}
