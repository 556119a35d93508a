package disk

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// Keep puts some files into a folder of the user's cache, and gives that folder.
// Its name ends in a digest of the files, so two versions of umlls do not overwrite each other's.
func (FS) Keep(name string, files map[string]string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	digest := sha256.New()
	for _, file := range slices.Sorted(maps.Keys(files)) {
		digest.Write([]byte(file + "\x00" + files[file] + "\x00"))
	}
	folder := filepath.Join(cache, "umlls", fmt.Sprintf("%s-%.6x", name, digest.Sum(nil)))
	for file, text := range files {
		path := filepath.Join(folder, file)
		if kept, _ := os.ReadFile(path); string(kept) == text {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := atomic.WriteFile(path, strings.NewReader(text)); err != nil {
			return "", err
		}
	}
	return Path("", folder), nil
}
