// Package ide answers an editor's questions about names and places: navigation, hovers, hints, completion and rename.
// What it must know of a notation, it takes from that one's [notation.Notation]. It must not know LSP.
//
// # Rename
//
// With a name, these change too:
//
//   - A class: the roles named after it, its constructors, and numbered objects such as Book1.
//   - A USE role with no role clause: the end gets one.
//   - An operation: the versions that redefine it, or that it redefines.
//   - An attribute of a data type: the constructor's parameter.
//   - An atom: the atoms that it maps to by name.
//   - An Ecore class or feature: the paths through it, such as #//Box/put/T, in Henshin modules too.
//   - An Alf unit: its file, and those of its subunits.
//
// A rename is refused if the changed text has a new error, if any name would stand for something else, or if a class
// would have an attribute and a role of one name. So it is if an error hides what the old name means somewhere: a
// failed command counts, and so does a file in or below the model's folder that has found no model.
package ide
