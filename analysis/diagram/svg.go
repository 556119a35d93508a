package diagram

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"image"
	"math"
	"slices"
	"strings"
)

// SVG lays the diagram out and draws it, with its notes beneath it. It fails if the context ends.
func (d *Diagram) SVG(ctx context.Context) (string, error) {
	w := &svgWriter{Diagram: d}
	return w.write(ctx)
}

// LinkedSVG draws the diagram for a viewer that shows the notes itself. It gives the element for each id in the picture.
func (d *Diagram) LinkedSVG(ctx context.Context) (string, map[string]*Element, error) {
	w := &svgWriter{Diagram: d, links: links{}}
	svg, err := w.write(ctx)
	return svg, w.links, err
}

type svgWriter struct {
	*Diagram
	strings.Builder
	links
	*plan
	timeline *timeline
}

const (
	pageMargin = 12
	// framePadding lies inside the border of a frame, and frameHeading above that.
	framePadding, frameHeading = 16, 18
	cornerRadius               = 5
	dashes                     = ` stroke-dasharray="5 3"`
)

type alignment uint8

const (
	flushLeft alignment = iota
	centred
	flushRight
)

func (w *svgWriter) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format+"\n", args...) }

func (w *svgWriter) write(ctx context.Context) (_ string, err error) {
	if w.Messages != nil {
		w.timeline = w.Diagram.timeline()
		w.plan = w.timeline.plan
	} else if w.plan, err = w.Diagram.plan(ctx); err != nil {
		return "", err
	}
	var page image.Rectangle
	frames := w.frameBounds()
	for _, bounds := range frames {
		page = page.Union(bounds)
	}
	var caption block
	if w.links == nil {
		for _, note := range w.caption() {
			caption = append(caption, rowFont.set(note.Mark, note.Text)...)
		}
	}
	captionAt := image.Rectangle{Max: caption.size()}.Add(image.Pt(pageMargin, page.Max.Y+pageMargin))
	size := page.Union(captionAt).Max.Add(image.Pt(pageMargin, pageMargin))

	w.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`, size.X, size.Y)
	w.printf(`  font-family=%q xml:space="preserve">`, fontFamily)
	if w.links == nil {
		w.rect(image.Rectangle{Max: size}, fmt.Sprintf("fill=%q", paper))
	}
	for i, frame := range w.Frames {
		w.printf(`<g class="frame" transform="translate(%d %d)">`, frames[i].Min.X, frames[i].Min.Y)
		w.frame(frame, frames[i].Size())
		w.printf("</g>")
	}
	w.text(caption, captionAt, flushLeft)
	w.printf("</svg>")
	return w.String(), nil
}

// frameBounds sets tall frames side by side, and wide ones above each other.
func (w *svgWriter) frameBounds() (all []image.Rectangle) {
	size := w.size
	if w.Frames[0].Title != "" {
		grow(&size, image.Pt(minCardWidth+framePadding, framePadding))
		size = size.Add(image.Pt(2*framePadding, 2*framePadding+frameHeading))
	}
	step := image.Pt(size.X+pageMargin, 0)
	if size.X > 3*size.Y/2 {
		step = image.Pt(0, size.Y+pageMargin)
	}
	for i := range w.Frames {
		all = append(all, image.Rectangle{Max: size}.Add(step.Mul(i)).Add(image.Pt(pageMargin, pageMargin)))
	}
	return all
}

func (w *svgWriter) frame(f *Frame, size image.Point) {
	if f.Title != "" {
		inside := image.Rectangle{Max: size}.Inset(framePadding)
		w.rect(image.Rectangle{Max: size}, fmt.Sprintf(`rx="8" fill="none" stroke=%q`, border))
		w.text(titleFont.set(Plain, f.Title), inside.Sub(image.Pt(0, framePadding/2)), flushLeft)
		inside.Min.Y += frameHeading
		if len(f.Boxes) == 0 {
			w.text(rowFont.set(Faint, "no objects"), inside, centred)
		}
		w.printf(`<g transform="translate(%d %d)">`, inside.Min.X, inside.Min.Y)
		defer w.printf("</g>")
	}
	if w.timeline != nil {
		w.sequence()
	}
	// What is marked comes last, so that it shows on a trunk that it shares.
	for _, line := range slices.SortedStableFunc(slices.Values(f.Lines), func(a, b *Line) int { return cmp.Compare(a.Mark, b.Mark) }) {
		if line.Stroke != Unseen {
			w.line(line)
		}
	}
	for _, box := range f.Boxes {
		if box.Shape == Card {
			w.card(box)
		} else {
			w.hub(box)
		}
	}
}

func (w *svgWriter) rect(r image.Rectangle, look string) {
	w.printf(`<rect x="%d" y="%d" width="%d" height="%d" %s/>`, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), look)
}

// text writes a block from the top of a room. Each line is held to its measured width, whatever font the viewer has.
func (w *svgWriter) text(b block, room image.Rectangle, align alignment) {
	y := room.Min.Y
	for _, line := range b {
		width := line.width(line.text)
		x := float64(room.Min.X+line.indent) + (float64(room.Dx())-width)*float64(align)/2
		look := ""
		if line.bold {
			look += ` font-weight="bold"`
		}
		if line.italic {
			look += ` font-style="italic"`
		}
		if line.underlined {
			look += ` text-decoration="underline"`
		}
		w.printf(`<text x="%.1f" y="%d" font-size="%d" textLength="%.1f" lengthAdjust="spacingAndGlyphs" fill=%q%s>%s</text>`,
			x, y+line.size, line.size, width, textColours[line.mark], look, html.EscapeString(line.text))
		y += line.lineHeight()
	}
}

func (w *svgWriter) card(box *Box) {
	bounds := w.nodes[box].Bounds
	outline, wash := w.cardColours(box)
	// strip takes the next part of the card from the top.
	rest := bounds
	strip := func(height int) image.Rectangle {
		taken := rest
		taken.Max.Y = rest.Min.Y + height
		rest.Min.Y += height
		return taken
	}
	inset := func(r image.Rectangle, by image.Point) image.Rectangle {
		return image.Rectangle{r.Min.Add(by), r.Max.Sub(by)}
	}

	corners := ""
	if w.OfMachine {
		corners = fmt.Sprintf(` rx="%d"`, cornerRadius)
	}
	w.printf(`<g class="box"%s>`, w.link(&box.Element, " id=%q"))
	w.rect(bounds, fmt.Sprintf("fill=%q", paper)+corners)
	title := w.titleBlock(box)
	head := strip(title.size().Y + 2*titlePadding.Y)
	w.rect(head, fmt.Sprintf("fill=%q", wash)+corners)
	w.text(title, inset(head, titlePadding), centred)
	for _, section := range box.Sections {
		w.printf(`<path d="M%d,%d H%d" stroke=%q/>`, rest.Min.X, rest.Min.Y, rest.Max.X, outline)
		strip(sectionPadding)
		for i := range section {
			row := &section[i]
			text := rowBlock(row)
			room := strip(text.size().Y + 2*rowPadding.Y)
			w.printf(`<g class="row"%s>`, w.link(row, " id=%q"))
			w.rect(room, fmt.Sprintf("fill=%q", washes[row.Mark]))
			w.text(text, inset(room, rowPadding), flushLeft)
			w.printf("</g>")
		}
		strip(sectionPadding)
	}
	look := fmt.Sprintf(`fill="none" stroke=%q`, outline)
	if box.Doubtful {
		look += dashes
	}
	w.rect(bounds, look+corners)
	w.printf("</g>")
	if box.Regions != nil {
		w.regionsIn(box, rest, outline)
	}
}

// regionsIn draws those of a composite state side by side, with a dashed line between them.
func (w *svgWriter) regionsIn(box *Box, room image.Rectangle, outline string) {
	w.printf(`<path d="M%d,%d H%d" stroke=%q/>`, room.Min.X, room.Min.Y, room.Max.X, outline)
	x := room.Min.X + (room.Dx()-w.regionsSize(box).X)/2
	for i, region := range box.Regions {
		if i > 0 {
			w.printf(`<path d="M%d,%d V%d" stroke=%q%s/>`, x, room.Min.Y, room.Max.Y, outline, dashes)
		}
		w.printf(`<g class="region" transform="translate(%d %d)">`, x+regionPadding, room.Min.Y+regionPadding)
		w.frame(region, w.regions[region])
		w.printf("</g>")
		x += w.regions[region].X
	}
}

func (w *svgWriter) hub(box *Box) {
	bounds := w.nodes[box].Bounds
	middle := bounds.Min.Add(bounds.Max).Div(2)
	colour := lineColours[box.Mark]
	w.printf(`<g class="hub"%s>`, w.link(&box.Element, " id=%q"))
	if box.Shape == Diamond {
		w.printf(`<path d="M%d,%d m0,-10 l10,10 l-10,10 l-10,-10 z" fill=%q stroke=%q/>`, middle.X, middle.Y, paper, colour)
	} else {
		radius := map[Shape]int{Junction: 2, Start: 7}[box.Shape]
		w.printf(`<circle cx="%d" cy="%d" r="%d" fill=%q/>`, middle.X, middle.Y, radius, colour)
	}
	w.printf("</g>")
}

func (w *svgWriter) line(line *Line) {
	edge := w.edges[line]
	colour := lineColours[line.Mark]
	pen := fmt.Sprintf("stroke=%q", colour)
	if line.Mark >= Changed {
		pen += ` stroke-width="1.8"`
	}
	look := pen
	if line.Stroke == Dashed {
		look += dashes
	}
	w.printf(`<g class="line"%s>`, w.link(&line.Element, " id=%q"))
	w.printf(`<path d=%q fill="none" %s/>`, rounded(edge.Path), look)
	last := len(edge.Path) - 1
	w.tip(line.Ends[0].Tip, edge.Path[0], edge.Path[1], colour, pen)
	w.tip(line.Ends[1].Tip, edge.Path[last], edge.Path[last-1], colour, pen)
	for _, label := range labelsOf(line, edge) {
		w.text(label.block, image.Rectangle{Max: label.room.Size}.Add(label.room.At), label.align)
	}
	w.printf("</g>")
}

// rounded writes a path with round corners, which tell a bend from a crossing.
func rounded(path []image.Point) string {
	// near is the point on the way from a corner to its neighbour at which the curve ends.
	near := func(corner, neighbour image.Point) string {
		way := neighbour.Sub(corner)
		share := min(0.5, cornerRadius/math.Hypot(float64(way.X), float64(way.Y)))
		along := func(from, by int) float64 { return math.Round(10*(float64(from)+share*float64(by))) / 10 }
		return fmt.Sprintf("%.9g,%.9g", along(corner.X, way.X), along(corner.Y, way.Y))
	}
	last := len(path) - 1
	steps := []string{fmt.Sprintf("M%d,%d", path[0].X, path[0].Y)}
	for i := 1; i < last; i++ {
		steps = append(steps, fmt.Sprintf("L%s Q%d,%d %s", near(path[i], path[i-1]), path[i].X, path[i].Y, near(path[i], path[i+1])))
	}
	return strings.Join(append(steps, fmt.Sprintf("L%d,%d", path[last].X, path[last].Y)), " ")
}

// tip draws the end of a line, which runs straight up or down from there to its next point.
func (w *svgWriter) tip(tip Tip, at, next image.Point, colour, pen string) {
	half, length := tipSizes[tip].X/2, tipSizes[tip].Y*cmp.Compare(next.Y, at.Y)
	fill := paper
	var corners []image.Point
	switch tip {
	case NoTip:
		return
	case Arrow:
		fill = "none"
		corners = []image.Point{{-half, length}, {}, {half, length}}
	case Triangle:
		corners = []image.Point{{}, {-half, length}, {half, length}, {}}
	case FilledDiamond:
		fill = colour
		fallthrough
	case HollowDiamond:
		corners = []image.Point{{}, {-half, length / 2}, {0, length}, {half, length / 2}, {}}
	}
	var points []string
	for _, corner := range corners {
		points = append(points, fmt.Sprintf("%d,%d", at.X+corner.X, at.Y+corner.Y))
	}
	w.printf(`<polyline points=%q fill=%q %s/>`, strings.Join(points, " "), fill, pen)
}
