package render

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAMeterShowsOnlyDuringALongRun(t *testing.T) {
	for length, want := range map[time.Duration]string{
		900 * time.Millisecond:  "done\n",
		2500 * time.Millisecond: "|Solving Sh�op, 2 of 3 (1s)|Solving Sh�op, 2 of 3 (2s)|done\n",
	} {
		// The clock in here is not the machine's.
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			meter := NewMeter(&terminal)
			meter.Start()
			meter.Report("Sh\x1bop", 1, 3)
			time.Sleep(length)
			_, _ = io.WriteString(meter.Before(&terminal), "done\n")
			time.Sleep(time.Minute)
			if got := strings.ReplaceAll(terminal.String(), wipeLine, "|"); got != want {
				t.Errorf("after %s: got %q, want %q", length, got, want)
			}
		})
	}
}
