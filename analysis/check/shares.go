package check

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"umlls/lang/parallel"
)

// RuleTime is the time for all the rules of one file, which can have hundreds.
func (o Options) RuleTime() time.Duration { return o.Time() / 3 }

// OutOfRuleTime is the reason for a verdict on a rule that more time might settle.
func (o Options) OutOfRuleTime() string {
	return fmt.Sprintf("the solver needs more than the %s that the rules of a file share; `umlls check --timeout` raises that limit",
		o.RuleTime().Round(time.Millisecond))
}

// ShareTime gives each job a fair part of the time that is left. Those that used theirs up start again, if they can then have more.
func ShareTime(ctx context.Context, budget time.Duration, count int, job func(ctx context.Context, i int)) {
	end := time.Now().Add(budget)
	had, open := make([]time.Duration, count), make([]int, count)
	for i := range open {
		open[i] = i
	}
	for range 2 {
		var started atomic.Int64
		late := make([]bool, count)
		parallel.Each(len(open), func(n int) {
			waiting := len(open) - int(started.Add(1))
			i := open[n]
			share := time.Until(end) / time.Duration(1+waiting/runtime.GOMAXPROCS(0))
			if had[i] > 0 && share < had[i]*3/2 {
				return
			}
			limited, cancel := context.WithTimeout(ctx, share)
			defer cancel()
			job(limited, i)
			had[i] = max(share, 1)
			late[i] = limited.Err() != nil
		})
		open = slices.DeleteFunc(open, func(i int) bool { return !late[i] })
	}
}
