// Package format sets the indentation and the spacing of a text. It keeps the author's line breaks
// and changes only what lies between tokens and comments. A front end gives it the tokens
// and the syntax errors. It must not import one, resolve a name or know any other file.
//
// There is one style:
//
//   - Two spaces a level, and a level more for a continued line. The operands of and and or line up if the first starts
//     a line.
//   - One space around an operator and after a comma. None inside brackets, or around ".", "->", "::" and "..". A type
//     follows " : ", or ": " in Alf.
//   - Columns that the author lined up stay so, as far left as they can be: like words on neighbouring lines, and a
//     paragraph's trailing comments.
//   - A comment lines up with what follows. One at the end of a section stays in it if it was indented.
//   - At most one blank line in a row, and none at the start or the end. The last line gets a line end.
//   - x<-1, Set<Set<T> > and Model#Class stay, since a space could change how they are read.
//
// While typing, continued lines and comments stay where they are. In a file that is indented in another style, only a
// closing word or bracket moves, to below its opener.
package format
