package server

import (
	"time"

	"umlls/analysis/check"
	"umlls/lang/source"
)

// muchText is how many bytes a check can go through before it takes longer than a preview.
const muchText = 8 << 10

// editedSince finds the one document that has been typed in since an earlier view. It gives nil if anything else has changed.
func (v view) editedSince(earlier view) (edited *source.File) {
	if v.epoch != earlier.epoch {
		return nil
	}
	for path, d := range v.documents {
		if d.revision == earlier.documents[path].revision {
			continue
		}
		if edited != nil {
			return nil
		}
		edited = d.file
	}
	return edited
}

// preview publishes the diagnostics of an edit that affects much text without a full check, if it can. It then holds that
// check back until the typing pauses or a request needs it, and gives the time that it has waited.
func (c *checker) preview(r *round) (waited time.Duration) {
	base := c.lastChecked.Load()
	if base == nil {
		return 0
	}
	edited := r.view.editedSince(base.view)
	if edited == nil || base.snapshot.Affected(edited.Path) < c.previewFrom {
		return 0
	}
	previewed, err := contain(func() (*check.Snapshot, error) {
		return base.snapshot.WithEarlierAnswers().Preview(r.current, edited), nil
	})
	if err != nil {
		logError(r.current, c.client, "previewing", err)
	}
	if previewed == nil {
		return 0
	}
	c.publish(r, previewed)
	start := time.Now()
	select {
	case <-r.wanted.Done():
	case <-r.asked:
	case <-time.After(c.pause):
	}
	return time.Since(start)
}
