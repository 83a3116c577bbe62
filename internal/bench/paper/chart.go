package paper

import (
	"bytes"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"speca/internal/bench/metric"
	"speca/internal/plain"
	"speca/internal/store"
)

// Chart is a horizontal bar chart. Bars start at zero and carry their values,
// so it needs no axis.
type Chart struct {
	Name   string // of its files
	Title  string
	Series []string // the legend, if a group has more than one bar
	groups []group
}

type group struct {
	name string
	bars []Bar
}

// Bar is a length and the text beside it.
type Bar struct {
	Value float64
	Label string
}

// Number is a bar that shows its value.
func Number[N int | float64](n N) Bar {
	return Bar{float64(n), strconv.FormatFloat(float64(n), 'f', -1, 64)}
}

// Share is a bar that shows a fraction and its percentage.
func Share(f metric.Fraction) Bar { return Bar{f.Percent(), f.String()} }

// Add appends a group, with one bar for each series.
func (c *Chart) Add(name string, bars ...Bar) { c.groups = append(c.groups, group{name, bars}) }

// AddToBoth appends a group to a chart, and its labels as a row to a table.
func AddToBoth(table *Table, chart *Chart, name string, bars ...Bar) {
	row := []string{name}
	for _, bar := range bars {
		row = append(row, bar.Label)
	}
	table.rows = append(table.rows, row)
	chart.Add(name, bars...)
}

// The Okabe-Ito colours, which stay apart for colour-blind readers.
var palette = []color.RGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0x56, 0xb4, 0xe9, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0xf0, 0xe4, 0x42, 0xff},
}

// Lengths are in points.
const (
	margin    vg.Length = 14
	gap       vg.Length = 6
	barHeight vg.Length = 13
	barWidth  vg.Length = 300
	lineSpace vg.Length = 22
)

var (
	titleStyle = style(12)
	labelStyle = style(9)
)

func style(size vg.Length) text.Style {
	return text.Style{
		Color:   color.Gray{0x22},
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign:  text.YCenter,
		Handler: plot.DefaultTextHandler,
	}
}

func (c Chart) save(dir string) error {
	width, height := c.size()
	for extension, canvas := range map[string]interface {
		vg.CanvasSizer
		io.WriterTo
	}{
		".png": vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(160))},
		".svg": vgsvg.New(width, height),
	} {
		c.draw(draw.New(canvas))
		var out bytes.Buffer
		if _, err := canvas.WriteTo(&out); err != nil {
			return err
		}
		if err := store.WriteFile(filepath.Join(dir, c.Name+extension), out.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (c Chart) size() (width, height vg.Length) {
	var labels, legend vg.Length
	height = 2*margin + lineSpace
	for _, group := range c.groups {
		height += vg.Length(len(group.bars))*barHeight + gap
		for _, bar := range group.bars {
			labels = max(labels, labelStyle.Width(bar.Label))
		}
	}
	for _, series := range c.Series {
		legend += keyWidth(series)
	}
	if legend > 0 {
		height += lineSpace
	}
	return max(c.baseline()+max(barWidth+gap+labels, legend), margin+titleStyle.Width(c.Title)) + margin, height
}

// baseline is where the bars begin.
func (c Chart) baseline() vg.Length {
	var names vg.Length
	for _, group := range c.groups {
		names = max(names, labelStyle.Width(plain.Line(group.name)))
	}
	return margin + names + gap
}

func keyWidth(series string) vg.Length {
	return barHeight + labelStyle.Width(plain.Line(series)) + 2*gap
}

func (c Chart) draw(canvas draw.Canvas) {
	box := func(fill color.Color, x, middle, width, height vg.Length) {
		low, high := middle-height/2, middle+height/2
		canvas.FillPolygon(fill, []vg.Point{{X: x, Y: low}, {X: x + width, Y: low}, {X: x + width, Y: high}, {X: x, Y: high}})
	}
	write := func(style text.Style, x, y vg.Length, words string) {
		canvas.FillText(style, vg.Point{X: x, Y: y}, plain.Line(words))
	}
	box(color.White, 0, canvas.Max.Y/2, canvas.Max.X, canvas.Max.Y)

	left, y := c.baseline(), canvas.Max.Y-margin
	write(titleStyle, margin, y-gap, c.Title)
	y -= lineSpace
	if x := left; len(c.Series) > 0 {
		for i, series := range c.Series {
			box(palette[i%len(palette)], x, y-gap, barHeight-4, barHeight-4)
			write(labelStyle, x+barHeight, y-gap, series)
			x += keyWidth(series)
		}
		y -= lineSpace
	}

	nameStyle := labelStyle
	nameStyle.XAlign = text.XRight
	longest := c.longest()
	for _, group := range c.groups {
		write(nameStyle, left-gap, y-vg.Length(len(group.bars))*barHeight/2, group.name)
		for i, bar := range group.bars {
			length := barWidth * vg.Length(bar.Value/longest)
			box(palette[i%len(palette)], left, y-barHeight/2, max(length, 0.5), barHeight-2)
			write(labelStyle, left+length+gap/2, y-barHeight/2, bar.Label)
			y -= barHeight
		}
		y -= gap
	}
}

func (c Chart) longest() float64 {
	values := []float64{1}
	for _, group := range c.groups {
		for _, bar := range group.bars {
			values = append(values, bar.Value)
		}
	}
	return slices.Max(values)
}
