package value

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"umlls/lang/core/model"
)

// Equal reports whether two values are the same. An Integer equals the Real of the same size.
func Equal(a, b Value) bool { return Compare(a, b) == 0 }

// Compare puts all values in one order, the one in which sets are printed.
// Objects and literals compare by name, so values from two runs of a script can be compared.
func Compare(a, b Value) int {
	switch a := a.(type) {
	case *Object:
		if b, ok := b.(*Object); ok {
			return compareObjects(a, b)
		}
	case Int:
		if b, ok := b.(Int); ok {
			return cmp.Compare(a, b)
		}
	case String:
		if b, ok := b.(String); ok {
			return strings.Compare(string(a), string(b))
		}
	case Type:
		if b, ok := b.(Type); ok {
			return strings.Compare(qualifiedName(a.Type), qualifiedName(b.Type))
		}
	case *Collection:
		if b, ok := b.(*Collection); ok {
			if a.Kind != b.Kind {
				return cmp.Compare(a.Kind, b.Kind)
			}
			return slices.CompareFunc(a.Members, b.Members, Compare)
		}
	case *Record:
		if b, ok := b.(*Record); ok {
			return compareRecords(a, b)
		}
	}
	switch ra, rb := rank(a), rank(b); {
	case ra != rb:
		return ra - rb
	case ra == numberRank:
		return compareNumbers(a, b)
	}
	return strings.Compare(Format(a), Format(b))
}

func compareObjects(a, b *Object) int {
	if a == b {
		return 0
	}
	if byName := strings.Compare(a.Name, b.Name); byName != 0 {
		return byName
	}
	// A destroyed object and a later one may share a name.
	return a.ID - b.ID
}

const numberRank = 3

func rank(v Value) int {
	switch v.(type) {
	case nil:
		return 0
	case Invalid:
		return 1
	case String:
		return 2
	case Int, BigInt, Real, Rational, Unlimited:
		return numberRank
	case Enum:
		return 4
	case *Record:
		return 5
	case *Collection:
		return 6
	case *Object:
		return 7
	case Bool:
		return 8
	}
	return 9
}

func compareNumbers(a, b Value) int {
	if x, ok := asExactFloat(a); ok {
		if y, ok := asExactFloat(b); ok {
			return cmp.Compare(x, y)
		}
	}
	// A finite number compares with one that is not as 0 does.
	x, xFinite := AsRational(a)
	y, yFinite := AsRational(b)
	switch {
	case !xFinite:
		beyond, _ := asExactFloat(a)
		return cmp.Compare(beyond, 0)
	case !yFinite:
		beyond, _ := asExactFloat(b)
		return cmp.Compare(0, beyond)
	}
	return x.compare(y)
}

// asExactFloat gives a number as a float, if it is of a kind that loses nothing by that.
func asExactFloat(number Value) (float64, bool) {
	switch number := number.(type) {
	case Real:
		return float64(number), true
	case Int:
		return float64(number), -1<<53 < number && number < 1<<53
	case Unlimited:
		return math.Inf(1), true
	}
	return 0, false
}

func compareRecords(a, b *Record) int {
	if byClass := strings.Compare(recordName(a), recordName(b)); byClass != 0 {
		return byClass
	}
	names := slices.Sorted(slices.Values(a.Names))
	if byNames := slices.Compare(names, slices.Sorted(slices.Values(b.Names))); byNames != 0 {
		return byNames
	}
	for _, name := range names {
		if byPart := Compare(a.Part(name), b.Part(name)); byPart != 0 {
			return byPart
		}
	}
	return 0
}

func recordName(r *Record) string {
	if r.Class == nil {
		return "Tuple"
	}
	return r.Class.Name
}

func qualifiedName(t model.Type) string {
	if class, ok := t.(*model.Class); ok && class.Package != nil {
		return class.Package.QualifiedName() + "::" + class.Name
	}
	return t.String()
}
