package disk

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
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
		return nil, whyDifferent(data, declared, text)
	}
	return encode, nil
}

// whyDifferent says why a text does not give back the bytes of the file that it was read from.
func whyDifferent(data []byte, declared encoding.Encoding, text string) error {
	if now, err := source.Decode(data, declared); err != nil || now != text {
		return errors.New("has changed since umlls read it; run the command again")
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return errors.New("is saved as UTF-16; save it as UTF-8")
	}
	if name, _ := htmlindex.Name(declared); name != "utf-8" {
		return errors.New("has bytes that do not fit the encoding which it declares")
	}
	valid, _, _ := encoding.UTF8Validator.Transform(make([]byte, len(data)), data, true)
	return fmt.Errorf("is not valid UTF-8 in line %d; save it as UTF-8", 1+bytes.Count(data[:valid], []byte("\n")))
}

// Lossless says why a file that was read as some text could not be written back as it is, or gives nil.
func Lossless(name, text string) error {
	_, err := encoder(name, text)
	return err
}

// Rewritable says why a file that was read as some text cannot be rewritten, or gives nil.
func Rewritable(name, text string) error {
	if info, err := os.Stat(Native(name)); err == nil && info.Mode().Perm()&0o200 == 0 {
		return errors.New("is read-only")
	}
	return Lossless(name, text)
}

// Batch rewrites some files. Nothing changes before Commit, which takes no room on the disk.
// It keeps each file's permissions, encoding and byte order mark, and a symbolic link to it.
type Batch struct{ drafts []draft }

// draft is a hidden file beside the one that it is to replace.
type draft struct{ name, target, path string }

// Add writes a file's new text to a draft.
func (b *Batch) Add(name, before, after string) error {
	encode, err := encoder(name, before)
	if err != nil {
		return err
	}
	if after, err = encode(after); err == nil {
		err = b.write(name, after)
	}
	return unwritable(err)
}

func (b *Batch) write(name, text string) error {
	target, err := filepath.EvalSymlinks(Native(name))
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".umlls-*.tmp")
	if err != nil {
		return err
	}
	b.drafts = append(b.drafts, draft{name, target, file.Name()})
	keepOwner(file, info)
	// A disk that has no permissions refuses to set any.
	if now, _ := file.Stat(); now == nil || now.Mode() != info.Mode() {
		err = file.Chmod(info.Mode())
	}
	_, unwritten := file.WriteString(text)
	// Without the sync, a power cut after the renaming could leave an empty file.
	return cmp.Or(err, unwritten, file.Sync(), file.Close())
}

// Commit puts each draft in its file's place. After an error it gives the first file that is as it was.
func (b *Batch) Commit() (failed string, err error) {
	for ; len(b.drafts) > 0; b.drafts = b.drafts[1:] {
		if err := atomic.ReplaceFile(b.drafts[0].path, b.drafts[0].target); err != nil {
			return b.drafts[0].name, unwritable(err)
		}
	}
	return "", nil
}

// Discard removes the drafts that are left.
func (b *Batch) Discard() {
	for _, left := range b.drafts {
		// One that stays is hidden, and harms nothing.
		_ = os.Remove(left.path)
	}
	b.drafts = nil
}

// Write gives a file a whole new text in one step, and makes the file if there is none.
func Write(name, text string) error {
	// A new file gets the usual permissions, which the replacing then keeps.
	placeholder, err := os.OpenFile(Native(name), os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return unwritable(err)
	}
	return unwritable(cmp.Or(placeholder.Close(), atomic.WriteFile(Native(name), strings.NewReader(text))))
}

// unwritable leaves out the draft's name, which would mean nothing to the user.
func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot be written: %w", cmp.Or(errors.Unwrap(err), err))
}
