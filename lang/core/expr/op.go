package expr

// Op is an operation of the standard library.
type Op uint8

// Operations on Booleans and on any value.
const (
	Not Op = iota
	And
	Or
	Xor
	Implies
	Equal
	NotEqual
	IsDefined
	IsUndefined
	IsInvalid
	IsNew
	TypeOf
	// ConformsTo compares two types that are values.
	ConformsTo
	ToString
	// AsSingleton gives the set of its argument, or the empty set for null.
	AsSingleton
	ByName
	NameOf
)

// Operations on numbers; the comparisons are also for strings.
const (
	Less Op = iota + NameOf + 1
	LessOrEqual
	Greater
	GreaterOrEqual
	Add
	Subtract
	Multiply
	Divide
	Div
	Mod
	Negate
	Abs
	Floor
	Round
	Min
	Max
	Power
	SquareRoot
	// Those from Sine to NormalBelow have a float's precision.
	Sine
	Cosine
	Tangent
	ArcSine
	ArcCosine
	ArcTangent
	Logarithm
	Exponential
	// NormalBelow is the distribution function of the standard normal distribution.
	NormalBelow
	NaturalToInteger
)

// Operations on strings.
const (
	Length Op = iota + NaturalToInteger + 1
	Concat
	Substring
	CharacterAt
	Characters
	Find
	ToUpper
	ToLower
	EqualsIgnoreCase
	ToInteger
	ToReal
	ToBoolean
	StartsWith
	EndsWith
	FindLast
	Trim
	CompareTexts
	// Matches, ReplaceAll and ReplaceFirst take a regular expression, and the two Substitutes plain text.
	Matches
	ReplaceAll
	ReplaceFirst
	SubstituteAll
	SubstituteFirst
	Tokenize
	Split
)

// Operations on collections.
const (
	Size Op = iota + Split + 1
	IsEmpty
	NotEmpty
	Includes
	Excludes
	IncludesAll
	ExcludesAll
	Count
	Sum
	Least
	Greatest
	Product
	Single
	// Convert gives the same members in the kind of collection that the expression's type names.
	Convert
	Flatten
	Union
	Intersection
	Difference
	SymmetricDifference
	Including
	Excluding
	Append
	Prepend
	InsertAt
	Slice
	At
	IndexOf
	First
	Last
	Reverse
)

// Operations that take a type.
const (
	IsKindOf Op = iota + Reverse + 1
	IsTypeOf
	AsType
	SelectByKind
	SelectByType
)

// OnNumbers reports whether the operation is arithmetic or an ordering.
func (op Op) OnNumbers() bool { return Less <= op && op <= NaturalToInteger }

// Transcendental reports whether the operation is a function of one Real whose values are hardly ever fractions.
func (op Op) Transcendental() bool { return Sine <= op && op <= NormalBelow }

// Compares reports whether the operation is an equality or an ordering.
func (op Op) Compares() bool {
	return op == Equal || op == NotEqual || Less <= op && op <= GreaterOrEqual
}

// OnStrings reports whether the operation's receiver is a string.
func (op Op) OnStrings() bool { return Length <= op && op <= Split }

// OnCollections reports whether the operation's receiver is a collection.
func (op Op) OnCollections() bool { return Size <= op && op <= Reverse }
