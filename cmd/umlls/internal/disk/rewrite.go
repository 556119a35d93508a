package disk

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"

	"umlls/lang/xmi"
)

const byteOrderMark = "\xef\xbb\xbf"

// encoder gives the function that writes text as a file has it now, with its encoding and byte order mark.
// It fails unless that gives back the file, byte for byte: then writing loses nothing.
func encoder(name, text string) (func(string) (string, error), error) {
	data, err := os.ReadFile(Native(name))
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	declared, err := xmi.Encoding(data)
	if err != nil {
		return nil, err
	}
	mark := string(data[:len(data)-len(bytes.TrimPrefix(data, []byte(byteOrderMark)))])
	encode := func(text string) (string, error) {
		return encoding.HTMLEscapeUnsupported(declared.NewEncoder()).String(mark + text)
	}
	if same, err := encode(text); err != nil || same != string(data) {
		return nil, errors.New("is not valid UTF-8, or has changed meanwhile")
	}
	return encode, nil
}

// Rewritable says why a file that was read as some text cannot be rewritten, or gives nil.
func Rewritable(name, text string) error {
	if info, err := os.Stat(Native(name)); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("is read-only")
	}
	_, err := encoder(name, text)
	return err
}

// Rewrite replaces a file's text whole or not at all. It keeps the permissions, the encoding, a byte order mark, and a symbolic link to the file.
func Rewrite(name, before, after string) error {
	encode, err := encoder(name, before)
	if err != nil {
		return err
	}
	if after, err = encode(after); err != nil {
		return fmt.Errorf("cannot be written: %w", err)
	}
	target, err := filepath.EvalSymlinks(Native(name))
	if err == nil {
		err = atomic.WriteFile(target, strings.NewReader(after))
	}
	if err != nil {
		return fmt.Errorf("cannot be written: %w", err)
	}
	return nil
}
