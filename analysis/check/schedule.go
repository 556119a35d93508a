package check

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"umlls/analysis/project"
	"umlls/lang/notation"
)

// Schedule says when the solver works on which subject, and who hears of it. It changes no answer.
// With the zero Schedule, each subject has all its time in turn. Its functions must return at once.
type Schedule struct {
	// Progress, if set, hears of each subject when the work on it starts.
	Progress func(subject string, done, total int)
	// Open lists the files that the user has open. The first is the one that they are working in.
	Open []string
	// ShortTry, if set, is how long a subject may keep the others waiting.
	ShortTry time.Duration
	// Background, if set, lets the work go on when the context of Solve has ended, until this one ends too.
	Background context.Context
	// Answered, if set, hears that WithEarlierAnswers has more to give, unless Solve is about to return with that.
	// With settled, there are new answers for open files, the first has all of its own, and the rest will take long.
	Answered func(settled bool)
}

// rank says how soon the user wants a subject's answers. A subject never waits for one of a later rank.
type rank int

const (
	inFront rank = iota
	open
	closed
)

// solver decides which subjects are worked on. Within a rank, it makes one short try at a time, and then one long one.
type solver struct {
	turn sync.Mutex // held for the length of Solve
	// answers counts the changes to any unit's solved.
	answers atomic.Int64

	mutex   sync.Mutex // guards what follows, with the tasks and the plan
	tasks   map[project.Target]*task
	plan    *plan
	running []*task
}

// task is the solver's work on one subject.
type task struct {
	desk desk
	// wanted is the problem of the latest plan, and solved the last one that has all its results.
	wanted, solved problem
	rank           rank
	// hard says that a short try was not enough for the wanted unit.
	hard bool
	try  *try // nil unless one is running
}

// plan is the work that one call of Solve has asked for.
type plan struct {
	Schedule
	life context.Context // of its tries
	// pending holds the tasks that lack results, by rank.
	pending []*task
	total   int
	// outdated holds the files that have changed since.
	outdated map[string]bool
	// awaited says that Solve has not returned, and news that Answered has not yet called the open files settled.
	awaited, news bool

	over  chan struct{} // closed by end
	end   func()
	work  project.Work
	crash any
}

// adopt makes a snapshot's problems the ones to work on, and keeps the tries that still serve them.
// It gives nil if the context has ended, since the snapshot may then be out of date.
func (v *solver) adopt(ctx context.Context, s *Snapshot, options Options) *plan {
	p := &plan{life: ctx, outdated: map[string]bool{}, awaited: true, news: true, over: make(chan struct{})}
	p.end = sync.OnceFunc(func() { close(p.over) })
	if options.Schedule != nil {
		p.Schedule = *options.Schedule
	}
	if p.Background != nil {
		p.life = p.Background
	}
	options.Schedule = nil
	problems, ranks := s.problems(options), s.ranks(p.Open)
	p.total = len(problems)

	v.mutex.Lock()
	defer v.mutex.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	tasks := make(map[project.Target]*task, len(problems))
	for _, wanted := range problems {
		t := v.tasks[wanted.unit.target]
		if t == nil {
			t = &task{desk: desk{checker: s.checker}}
		}
		tasks[wanted.unit.target] = t
		t.want(wanted, ranks)
		if !t.solved.equal(wanted) {
			p.pending = append(p.pending, t)
		}
	}
	slices.SortStableFunc(p.pending, func(a, b *task) int { return int(a.rank - b.rank) })
	v.tasks = tasks
	v.plan = p
	for _, t := range v.running {
		// Other states seldom change an answer, so they get their turn when the try is over.
		if tasks[t.wanted.unit.target] != t || t.try.unit != t.wanted.unit || t.try.options != options {
			t.try.stop()
		} else {
			p.report(t)
		}
	}
	v.advance(false)
	return p
}

func (t *task) want(wanted problem, ranks map[notation.Subject]rank) {
	t.hard = t.hard && t.wanted.unit == wanted.unit
	t.wanted = wanted
	t.rank = closed
	if r, isOpen := ranks[wanted.unit.subject]; isOpen {
		t.rank = r
	}
}

// ranks gives the rank of each subject that rests on an open file, and of the models that it uses.
func (s *Snapshot) ranks(paths []string) map[notation.Subject]rank {
	ranks := map[notation.Subject]rank{}
	for i, path := range slices.Backward(paths) {
		r := min(rank(i), open)
		for u := range s.unitsOn(path) {
			if u.restsOn(path) {
				ranks[u.subject] = r
				for _, used := range u.subject.Base().Uses {
					ranks[used] = r
				}
			}
		}
	}
	return ranks
}

// leave ends the wait for a plan, and gives what has come of it.
func (v *solver) leave(p *plan) (work project.Work, crash any) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	p.awaited = false
	return p.work, p.crash
}

// drop takes the subjects that rest on a file out of the plan.
func (v *solver) drop(path string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	p := v.plan
	if p == nil || p.outdated[path] {
		return
	}
	p.outdated[path] = true
	p.pending = slices.DeleteFunc(p.pending, func(t *task) bool { return t.wanted.unit.restsOn(path) })
	for _, t := range v.running {
		if t.try.unit.restsOn(path) {
			t.try.stop()
		}
	}
	v.advance(false)
}

// advance starts the next try if its time has come, and tells of what has been found.
func (v *solver) advance(found bool) {
	p := v.plan
	if len(p.pending) == 0 {
		p.end()
		if p.awaited {
			return
		}
	}
	if t := v.next(); t != nil && p.life.Err() == nil {
		p.report(t)
		v.start(t)
	}
	isHard := func(t *task) bool { return t.hard }
	settled := p.news && len(p.pending) > 0 && p.pending[0].rank > inFront && slices.ContainsFunc(p.pending, isHard)
	p.news = p.news && !settled
	if p.Answered != nil && (found || settled) {
		p.Answered(settled)
	}
}

// next picks the task to start now, or gives nil.
func (v *solver) next() *task {
	for _, hard := range []bool{false, true} {
		i := slices.IndexFunc(v.plan.pending, func(t *task) bool { return t.try == nil && t.hard == hard })
		if i < 0 {
			continue
		}
		t := v.plan.pending[i]
		// A short try does not wait for a long one.
		inTheWay := func(other *task) bool { return other.rank <= t.rank && (hard || !other.hard) }
		if slices.ContainsFunc(v.running, inTheWay) {
			return nil
		}
		return t
	}
	return nil
}

func (p *plan) report(t *task) {
	if p.Progress != nil && p.awaited {
		p.Progress(nameOf(t.wanted.unit.subject), p.total-len(p.pending), p.total)
	}
}

// outlast ends a short try. It goes on as a long one, unless a subject that is as urgent needs the solver.
func (v *solver) outlast(t *task, short *try) {
	found := short.shareFromNowOn()
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if t.try == short && short.ctx.Err() == nil {
		t.hard = true
		isRival := func(other *task) bool { return other != t && other.rank <= t.rank && (other.try != nil || !other.hard) }
		if slices.ContainsFunc(v.plan.pending, isRival) {
			short.stop()
		}
	}
	v.advance(found)
}

// finish takes note of a try that is over, whether it has found all results or not.
func (v *solver) finish(t *task, complete bool, crash any) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	p, over := v.plan, t.try
	over.stop()
	t.try = nil
	v.running = slices.DeleteFunc(v.running, func(other *task) bool { return other == t })
	if complete {
		t.solved = over.problem
		t.hard = false
		p.news = p.news || t.rank != closed
		for _, work := range t.desk.work {
			p.work.Solved += work.Solved
			p.work.Operations += work.Operations
		}
	}
	if t.solved.equal(t.wanted) || crash != nil && over.equal(t.wanted) {
		p.pending = slices.DeleteFunc(p.pending, func(other *task) bool { return other == t })
		if crash != nil {
			p.crash = crash
		}
	}
	v.advance(complete)
}
