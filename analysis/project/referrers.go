package project

import (
	"html"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Referrers lists the instance files, of the request or of a file's own folder, that may refer to an object in that file.
func (r Reader) Referrers(name string) []string {
	if !r.holdsXMLState(name) {
		return nil
	}
	return fact(r, "referrers", name, func(r Reader, name string) []string {
		requested := Derived(r, "referrers in the request", "", func(r Reader, _ string) map[string][]string {
			return r.byFileReferredTo(r.Requested())
		})
		beside := Derived(r, "referrers in a folder", path.Dir(name), func(r Reader, folder string) map[string][]string {
			return r.byFileReferredTo(r.FilesIn(folder))
		})
		all := slices.Concat(requested[path.Base(name)], beside[path.Base(name)])
		slices.Sort(all)
		return slices.DeleteFunc(slices.Compact(all), func(other string) bool { return other == name })
	}, slices.Equal)
}

func (r Reader) holdsXMLState(name string) bool {
	n := r.Notation(name)
	return n != nil && holdsXMLStates(n)
}

// byFileReferredTo files each of some instance files under the names, without their folders, of those that it refers to.
func (r Reader) byFileReferredTo(names []string) map[string][]string {
	referrers := map[string][]string{}
	for _, name := range names {
		if r.holdsXMLState(name) {
			for _, target := range fact(r, "refers to", name, Reader.filesReferredTo, slices.Equal) {
				referrers[target] = append(referrers[target], name)
			}
		}
	}
	return referrers
}

// filesReferredTo takes whatever stands before a `#` for the name of a file, which spares parsing.
func (r Reader) filesReferredTo(name string) []string {
	var targets []string
	for text := r.textOrNothing(name).Text; ; {
		before, after, found := strings.Cut(text, "#")
		if !found {
			slices.Sort(targets)
			return slices.Compact(targets)
		}
		whole := html.UnescapeString(before[1+strings.LastIndexAny(before, `/\"<>`):])
		// A name may have blanks and quotes in it, or follow one.
		for _, target := range []string{whole, whole[1+strings.LastIndexAny(whole, " \t\r\n'"):]} {
			if plain, err := url.PathUnescape(target); err == nil {
				target = plain
			}
			if target != "" && !slices.Contains(targets[max(0, len(targets)-2):], target) {
				targets = append(targets, target)
			}
		}
		text = after
	}
}
