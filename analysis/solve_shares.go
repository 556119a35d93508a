package analysis

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"umlls/lang/parallel"
)

// ruleTime is the time for all the rules of one file, which can have hundreds.
func (o SolveOptions) ruleTime() time.Duration { return o.timeout() / 3 }

func (o SolveOptions) outOfRuleTime() string {
	return fmt.Sprintf("the solver needs more than the %s that the rules of a file share; `umlls check --timeout` raises that limit", o.ruleTime().Round(time.Millisecond))
}

// shareTime gives each job a fair part of the time that is left. Those that used theirs up start again, if they can then have more.
func shareTime(ctx context.Context, budget time.Duration, count int, job func(ctx context.Context, i int)) {
	end, had, open := time.Now().Add(budget), make([]time.Duration, count), make([]int, count)
	for i := range open {
		open[i] = i
	}
	for range 2 {
		var started atomic.Int64
		late := make([]bool, count)
		parallel.Each(len(open), func(n int) {
			waiting := len(open) - int(started.Add(1))
			i, share := open[n], time.Until(end)/time.Duration(1+waiting/runtime.GOMAXPROCS(0))
			if had[i] > 0 && share < had[i]*3/2 {
				return
			}
			limited, cancel := context.WithTimeout(ctx, share)
			defer cancel()
			job(limited, i)
			had[i], late[i] = max(share, 1), limited.Err() != nil
		})
		open = slices.DeleteFunc(open, func(i int) bool { return !late[i] })
	}
}
