package use

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
)

// Cache keeps the trees of declarations and commands by their text. The zero Cache is ready; it serves one goroutine.
type Cache struct {
	declarations memo[*declaration]
	commands     memo[*parsedCommand]
	// Parsed counts the texts that were not in the cache.
	Parsed int
}

// Sweep drops what was not asked for since the last Sweep.
func (c *Cache) Sweep() {
	c.declarations.sweep()
	c.commands.sweep()
	c.Parsed = 0
}

type memo[T any] struct{ old, fresh map[string]entry[T] }

// entry owns its text, so that a tree does not keep a whole old version of its file alive.
type entry[T any] struct {
	text string
	tree T
}

func (m *memo[T]) sweep() { m.old, m.fresh = m.fresh, nil }

func (m *memo[T]) get(text string) (T, bool) {
	found, ok := m.fresh[text]
	if !ok {
		if found, ok = m.old[text]; ok {
			m.put(found)
		}
	}
	return found.tree, ok
}

func (m *memo[T]) put(e entry[T]) {
	if m.fresh == nil {
		m.fresh = make(map[string]entry[T], len(m.old))
	}
	m.fresh[e.text] = e
}

func (c *Cache) command(text string, parse func(string) *parsedCommand) *parsedCommand {
	tree, ok := c.commands.get(text)
	if !ok {
		text = strings.Clone(text)
		tree = parse(text)
		c.commands.put(entry[*parsedCommand]{text, tree})
		c.Parsed++
	}
	return tree
}

// parseAll gives the tree of each text, and parses the new ones on all cores.
func (c *Cache) parseAll(texts []string) []*declaration {
	trees := make([]*declaration, len(texts))
	var missing []int
	for i, text := range texts {
		var ok bool
		if trees[i], ok = c.declarations.get(text); !ok {
			missing, texts[i] = append(missing, i), strings.Clone(text)
		}
	}
	var next atomic.Int64
	work := func() {
		for n := int(next.Add(1)) - 1; n < len(missing); n = int(next.Add(1)) - 1 {
			trees[missing[n]] = parseDeclaration(texts[missing[n]])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(missing)/100) {
		workers.Go(work)
	}
	work()
	workers.Wait()
	for _, i := range missing {
		c.declarations.put(entry[*declaration]{texts[i], trees[i]})
	}
	c.Parsed += len(missing)
	return trees
}
