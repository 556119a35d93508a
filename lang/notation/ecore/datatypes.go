package ecore

import (
	"fmt"
	"math"
	"math/big"
	"path"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// dataType is a type, and whether it is one of Java's that cannot be null.
type dataType struct {
	model.Type
	neverNull bool
	// floating says that its values can be infinite or NaN.
	floating bool
	// bits is the width of one of Java's whole numbers, or 0 if there is no limit.
	bits int
	// date says that its strings are instants.
	date bool
}

// javaTypes holds what is not text, by the lower-case name that Java, Ecore, XML Schema or UML gives it.
var javaTypes = map[string]model.Type{
	"boolean": model.Boolean, "bool": model.Boolean,
	"int": model.Integer, "integer": model.Integer, "long": model.Integer, "short": model.Integer, "byte": model.Integer,
	"biginteger": model.Integer, "unlimitednatural": model.Integer,
	"nonnegativeinteger": model.Integer, "positiveinteger": model.Integer,
	"negativeinteger": model.Integer, "nonpositiveinteger": model.Integer,
	"unsignedint": model.Integer, "unsignedlong": model.Integer, "unsignedshort": model.Integer, "unsignedbyte": model.Integer,
	"float": model.Real, "double": model.Real, "real": model.Real, "bigdecimal": model.Real, "decimal": model.Real, "number": model.Real,
	"object": model.Any, "javaobject": model.Any, "oclany": model.Any, "anysimpletype": model.Any, "featuremapentry": model.Any,
}

// javaType gives String for a type that it does not know, whose values are kept as they are written, and for a date.
func javaType(name string) model.Type {
	if t := javaTypes[strings.ToLower(name)]; t != nil {
		return t
	}
	return model.String
}

// isFloating reports whether a Real of this name is more than a decimal.
func isFloating(name string) bool { return !strings.Contains(strings.ToLower(name), "decimal") }

func isJavaPrimitive(name string) bool {
	switch name {
	case "boolean", "int", "long", "short", "byte", "float", "double":
		return true
	}
	return false
}

func dataTypeOf(e *xmi.Element) dataType {
	java := e.Get("instanceClassName").Text + e.Get("instanceTypeName").Text
	if java == "" {
		return dataType{Type: javaType(e.Get("name").Text), floating: isFloating(e.Get("name").Text)}
	}
	return dataType{
		Type: javaType(strings.TrimPrefix(path.Ext("."+java), ".")), neverNull: isJavaPrimitive(java),
		floating: isFloating(java), bits: javaWidths[java], date: isDate(java),
	}
}

var javaWidths = map[string]int{
	"byte": 8, "java.lang.Byte": 8, "short": 16, "java.lang.Short": 16,
	"int": 32, "java.lang.Integer": 32, "long": 64, "java.lang.Long": 64,
}

// whole gives a number as a value of the type, or what the type wants instead.
func (t dataType) whole(n *big.Int) (v value.Value, wanted string) {
	if t.bits == 0 {
		return value.Integer(n), ""
	}
	most := int64(math.MaxInt64) >> (64 - t.bits)
	least := -most - 1
	if !n.IsInt64() || n.Int64() < least || n.Int64() > most {
		return nil, fmt.Sprintf("an integer from %d to %d", least, most)
	}
	return value.Integer(n), ""
}

// IsPrimitiveLibrary reports whether a URI is that of XML Schema's, UML's or OCL's primitive types.
func IsPrimitiveLibrary(uri string) bool {
	switch base := path.Base(uri); base {
	case "Types.ecore", "Types":
		return strings.Contains(uri, "uml2")
	case "Library":
		return strings.Contains(uri, "eclipse.org/ocl/")
	default:
		return base == "XMLType" || base == "XMLType.ecore" || base == "oclstdlib.ecore"
	}
}

func libraryType(reference xmi.Reference) dataType {
	name := lastSegment(reference.Fragment)
	if name == "Object" || strings.HasPrefix(name, "Ocl") || name == "AnyType" {
		return dataType{Type: model.Any}
	}
	plain, boxed := strings.CutSuffix(name, "Object")
	t := javaType(plain)
	if strings.Contains(reference.URI, "uml2") {
		return dataType{Type: t, neverNull: t != model.String, floating: true}
	}
	neverNull := !boxed && strings.Contains(reference.URI, "XMLType") && isJavaPrimitive(strings.ToLower(name))
	return dataType{Type: t, neverNull: neverNull, floating: isFloating(name), bits: javaWidths[strings.ToLower(plain)], date: isDate(name)}
}

func isEObject(reference xmi.Reference) bool {
	return IsEcore(reference.URI) && reference.Fragment == "//EObject"
}

// typeAt is the classifier that a reference means; Broken if there is none.
func (l *loader) typeAt(from *xmi.Element, reference xmi.Reference) dataType {
	switch {
	case isEObject(reference):
		return dataType{Type: model.Any}
	case IsPrimitiveLibrary(reference.URI):
		return libraryType(reference)
	case IsEcore(reference.URI):
		// Most metamodels want only Ecore's data types, and are spared its classes.
		if e := Builtin().Find(reference.Fragment); e != nil && e.TypeName("") == "EDataType" {
			return dataTypeOf(e)
		}
	}
	e := l.find(from, reference)
	t := l.types[e]
	switch {
	case e == nil:
		return dataType{Type: model.Broken}
	case t == nil && IsMetamodel(e.Document):
		l.report.Errorf(reference.At, source.Type, "`%s` is no class, enumeration or data type", reference.Fragment)
		return dataType{Type: model.Broken}
	case t == nil:
		l.hideAll()
		return dataType{Type: model.Broken}
	case e.TypeName("") == "EDataType":
		return dataTypeOf(e)
	}
	if symbol, ok := t.(source.Symbol); ok {
		l.report.Refer(reference.At, symbol)
	}
	enum, isEnum := t.(*model.Enum)
	return dataType{Type: t, neverNull: isEnum && len(enum.Literals) > 0}
}

// zero is what an unset feature of the type holds.
func (t dataType) zero() value.Value {
	if enum, isEnum := t.Type.(*model.Enum); isEnum && t.neverNull {
		return value.Enum{Literal: enum.Literals[0]}
	}
	switch {
	case !t.neverNull:
		return nil
	case t.Type == model.Boolean:
		return value.False
	case t.Type == model.Real:
		return value.Fraction(0, 1)
	}
	return value.Int(0)
}

// parse reads a value as XMI writes it. wanted completes "this is not ..." if it cannot.
func (l *Loaded) parse(text string, t dataType) (v value.Value, wanted string) {
	if enum, isEnum := t.Type.(*model.Enum); isEnum {
		if literal := l.written[enum][text]; literal != nil {
			return value.Enum{Literal: literal}, ""
		}
		if literal := enum.Literal(text); literal != nil {
			return value.Enum{Literal: literal}, ""
		}
		return nil, "a literal of " + enum.Name + " (" + source.List(enum.LiteralNames(), "or", 6) + ")"
	}
	trimmed := strings.TrimSpace(text)
	switch t.Type {
	case model.Boolean:
		if truth, err := strconv.ParseBool(strings.ToLower(trimmed)); err == nil {
			return value.Bool(truth), ""
		}
		return nil, "`true` or `false`"
	case model.Integer:
		if len(trimmed) <= value.MaxDigits {
			if n, ok := new(big.Int).SetString(strings.Replace(trimmed, "*", "-1", 1), 10); ok {
				return t.whole(n)
			}
		}
		return nil, "an integer"
	case model.Real:
		if n, ok := value.ParseDecimal(strings.TrimRight(trimmed, "dDfF")); ok {
			return n, ""
		}
		if n, ok := nonFinite[trimmed]; ok && t.floating {
			return value.Real(n), ""
		}
		return nil, "a number"
	}
	if !t.date {
		return value.String(text), ""
	}
	if written, ok := instant(trimmed); ok {
		return value.String(written), ""
	}
	return nil, "a date such as `2025-07-01` or `2025-07-01T10:00:00.000+0200`"
}

// nonFinite holds the floats that are no decimals, as Java and XML Schema spell them.
var nonFinite = map[string]float64{
	"NaN": math.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
	"INF": math.Inf(1), "+INF": math.Inf(1), "-INF": math.Inf(-1),
}
