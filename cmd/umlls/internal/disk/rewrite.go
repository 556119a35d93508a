package disk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

const byteOrderMark = "\xef\xbb\xbf"

// mark gives what a file has before its text. It fails unless the text is all the rest, byte for byte:
// then writing it back loses nothing.
func mark(name, text string) (string, error) {
	data, err := os.ReadFile(Native(name))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read: %w", err)
	case string(bytes.TrimPrefix(data, []byte(byteOrderMark))) != text:
		return "", errors.New("is not valid UTF-8, or has changed meanwhile")
	}
	return string(data[:len(data)-len(text)]), nil
}

// Rewritable says why a file that was read as some text cannot be rewritten, or gives nil.
func Rewritable(name, text string) error {
	if info, err := os.Stat(Native(name)); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("is read-only")
	}
	_, err := mark(name, text)
	return err
}

// Rewrite replaces a file's text whole or not at all. It keeps the permissions, a byte order mark, and a symbolic link to the file.
func Rewrite(name, before, after string) error {
	prefix, err := mark(name, before)
	if err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(Native(name))
	if err == nil {
		err = atomic.WriteFile(target, strings.NewReader(prefix+after))
	}
	if err != nil {
		return fmt.Errorf("cannot be written: %w", err)
	}
	return nil
}
