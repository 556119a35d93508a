package server

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"go.lsp.dev/protocol"
)

// progressBar shows the solver's progress in the editor. The solver never waits for it.
type progressBar struct {
	client protocol.Client
	token  protocol.ProgressToken
	end    context.CancelFunc
	moved  chan struct{}

	lock    sync.Mutex // guards what follows
	subject string
	percent uint32
}

// startProgress makes a bar that appears after a quiet time, unless it has ended by then.
func startProgress(ctx context.Context, client protocol.Client, quiet time.Duration) *progressBar {
	bar := &progressBar{client: client, token: protocol.String(rand.Text()), moved: make(chan struct{}, 1)}
	ctx, bar.end = context.WithCancel(ctx)
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(quiet):
			bar.show(ctx)
		}
	}()
	return bar
}

func (b *progressBar) report(subject string, done, total int) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.subject = subject
	if total > 0 {
		// The protocol wants the percentage to rise steadily.
		b.percent = max(b.percent, uint32(100*min(done, total)/total))
	}
	select {
	case b.moved <- struct{}{}:
	default:
	}
}

func (b *progressBar) state() (subject *string, percent *uint32) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return new(b.subject), new(b.percent)
}

func (b *progressBar) show(ctx context.Context) {
	// A bar that the editor has made must be ended, even if the work is over by then.
	lasting := context.WithoutCancel(ctx)
	if b.client.WorkDoneProgressCreate(lasting, &protocol.WorkDoneProgressCreateParams{Token: b.token}) != nil {
		return
	}
	subject, percent := b.state()
	b.send(lasting, &protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Solving", Message: subject, Percentage: percent})
	for {
		select {
		case <-ctx.Done():
			b.send(lasting, &protocol.WorkDoneProgressEnd{Kind: "end"})
			return
		case <-b.moved:
			subject, percent = b.state()
			b.send(lasting, &protocol.WorkDoneProgressReport{Kind: "report", Message: subject, Percentage: percent})
		}
	}
}

func (b *progressBar) send(ctx context.Context, step any) {
	if value, err := protocol.Marshal(step); err == nil {
		// A lost step of progress harms nothing.
		_ = b.client.Progress(ctx, &protocol.ProgressParams{Token: b.token, Value: value})
	}
}
