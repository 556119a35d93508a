package server

import (
	"io/fs"
	"maps"
	"strings"
	"sync"
	"testing/fstest"
	"time"
)

// disk is a file system in memory that a test can change while the server reads it.
type disk struct {
	lock   sync.Mutex
	files  fstest.MapFS // replaced, never changed
	writes int64
}

func (d *disk) Open(name string) (fs.File, error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.files.Open(name)
}

func (d *disk) write(path, text string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.writes++
	files := fstest.MapFS{}
	maps.Copy(files, d.files)
	files[path] = &fstest.MapFile{Data: []byte(text), ModTime: time.Unix(d.writes, 0)}
	d.files = files
}

// overwrite changes a file and keeps its time, as a tool does that restores times.
func (d *disk) overwrite(path, text string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.files = maps.Clone(d.files)
	d.files[path] = &fstest.MapFile{Data: []byte(text), ModTime: d.files[path].ModTime}
}

// remove deletes a file, or a folder with all that is in it.
func (d *disk) remove(path string) {
	d.lock.Lock()
	defer d.lock.Unlock()
	d.files = maps.Clone(d.files)
	maps.DeleteFunc(d.files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name+"/", path+"/") })
}
