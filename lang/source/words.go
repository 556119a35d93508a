package source

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest finds the known name that a misspelt one most likely means, or "".
// alone says that the slip is small and no other name is as near.
func Nearest(name string, known []string) (nearest string, alone bool) {
	length, folded := utf8.RuneCountInString(name), strings.ToLower(name)
	best := min(length/2, 3) + 1
	for _, candidate := range known {
		if candidate == name || candidate == nearest || len(candidate) > len(name)+best || len(name) > len(candidate)+best {
			continue
		}
		switch distance := slips(folded, strings.ToLower(candidate)); {
		case distance < best:
			nearest, best, alone = candidate, distance, distance*4 <= length
		case distance == best && nearest != "":
			nearest, alone = min(nearest, candidate), false
		}
	}
	return nearest, alone
}

// slips is the edit distance, with two swapped letters counted as one slip.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && len(a) == len(b) {
		for i := range len(a) - 1 {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[:i] == b[:i] && a[i+2:] == b[i+2:] {
				return 1
			}
		}
	}
	return distance
}

// Shorten cuts a text to at most limit characters.
func Shorten(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// UpTo writes the bounds of a search, as in "up to 9 A and 9 B".
func UpTo(bounds map[string]int) string {
	var parts []string
	for _, class := range slices.Sorted(maps.Keys(bounds)) {
		parts = append(parts, fmt.Sprint(bounds[class], " ", class))
	}
	return "up to " + cmp.Or(List(parts, "and", 5), "0 objects")
}

// List writes "a, b and c", or "a, b and 5 more" past limit items.
func List(items []string, conjunction string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s %s %d more", strings.Join(items[:limit-1], ", "), conjunction, len(items)-limit+1)
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Count writes "1 object" or "3 objects".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// WithArticle writes "a Car" or "an Account". Quotes and the like before the first letter do not count.
func WithArticle(noun any) string {
	text := fmt.Sprint(noun)
	if startsWithVowelSound(strings.TrimLeft(text, "`'_")) {
		return "an " + text
	}
	return "a " + text
}

// These tell the sound by the spelling, for the words that models use: a User and an Umbrella, an Hour and a House, an XMLFile.
var (
	spelledOut      = regexp.MustCompile(`^[A-Z]([^a-zA-Z]|$|[A-Z]{1,3}([^a-zA-Z]|$|[A-Z][a-z])|[A-Z][a-z])`)
	vowelSound      = regexp.MustCompile(`(?i)^([aeiouàáâäèéêíóöü]|hour|honou?r|honest|heir)`)
	consonantAnyway = regexp.MustCompile(`(?i)^(uni[^mnd]|unidir|u[bklrst][aeiou]|uml|eu|one([^r]|$)|once)`)
)

func startsWithVowelSound(word string) bool {
	if spelledOut.MatchString(word) {
		return strings.Contains("AEFHILMNORSX", word[:1])
	}
	return vowelSound.MatchString(word) && !consonantAnyway.MatchString(word)
}

// Capital starts a name with a capital letter.
func Capital(name string) string { return mapFirst(name, unicode.ToUpper) }

// Small starts a name with a small letter.
func Small(name string) string { return mapFirst(name, unicode.ToLower) }

func mapFirst(name string, change func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return name
	}
	return string(change(first)) + name[size:]
}

// FreeName is a name if it is not taken, or else the first of name2, name3 and so on that is not.
func FreeName(name string, taken func(name string) bool) string { return FirstFree(name, name, taken) }

// Numbered is a name if it is not taken, or else the first of name_2, name_3 and so on that is not.
func Numbered(name string, taken func(name string) bool) string {
	return FirstFree(name, name+"_", taken)
}

// FirstFree is a name if it is not taken, or else a stem with the first number from 2 up that makes a free one.
func FirstFree(name, stem string, taken func(name string) bool) string {
	for n := 2; taken(name); n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

// OneLine makes each run of white space one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
