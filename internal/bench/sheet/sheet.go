// Package sheet reads and writes CSV files that pass through spreadsheets.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"speca/internal/plain"
)

// Row is one record under a header.
type Row struct {
	path    string
	line    int
	columns map[string]int
	cells   []string
}

// Get returns the cell in a column, or "" if there is none.
func (r Row) Get(column string) string {
	if i, ok := r.columns[column]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

var (
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}([,.'\pZ]\d{3})+$`)
	decimal = regexp.MustCompile(`^\d+([.,]0+|\.\d+[eE]\+\d+)?$`)
)

// Serial undoes what people and spreadsheets do to a serial number: "#15",
// "15.0", "1.5E+01", "1,203". Any other id stays as it is.
func Serial(cell string) string {
	cell = strings.TrimPrefix(cell, "#")
	if grouped.MatchString(cell) {
		return strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	if number, err := strconv.ParseFloat(strings.ReplaceAll(cell, ",", "."), 64); err == nil && decimal.MatchString(cell) && number < 1e15 {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return cell
}

// Errorf makes an error that names the row's file and line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", r.path, r.line, fmt.Errorf(format, args...))
}

// Read returns the rows under the first line that names all the required
// columns, in any case and order, with commas, semicolons or tabs between them.
func Read(path string, required ...string) ([]Row, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data, required)
}

func parse(path string, data []byte, required []string) ([]Row, error) {
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	number := 0
	rest, fewest := data, required
	for line := range bytes.Lines(data) {
		number++
		rest = rest[len(line):]
		for _, comma := range ",;\t" {
			header, _ := newReader(line, comma).Read() // a line that is not CSV is not the header
			for i, name := range header {
				header[i] = strings.Join(strings.Fields(strings.ToLower(name)), "_")
			}
			missing := slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(header, name) })
			if len(missing) == 0 {
				return readRows(Row{path: path, line: number, cells: header}, newReader(rest, comma))
			}
			if len(missing) < len(fewest) {
				fewest = missing
			}
		}
	}
	return nil, fmt.Errorf("%s: no header line names the columns %s; the closest lacks %s", path, strings.Join(required, ", "), strings.Join(fewest, ", "))
}

func newReader(data []byte, comma rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = comma, -1, comma != '\t'
	return reader
}

func readRows(header Row, reader *csv.Reader) ([]Row, error) {
	columns := map[string]int{}
	for i, name := range header.cells {
		if _, twice := columns[name]; twice && name != "" {
			return nil, header.Errorf("two columns are named %q; rename one", name)
		}
		columns[name] = i
	}
	var rows []Row
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w; quote the whole cell and double the quotes in it", header.path, header.line+broken.StartLine, broken.Err)
		}
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); isFormula(cells[i]) {
				cells[i] = strings.TrimPrefix(cells[i], "'")
			}
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		line, _ := reader.FieldPos(0)
		row := Row{header.path, header.line + line, columns, cells}
		if len(cells) > len(header.cells) {
			return nil, row.Errorf("%d cells under %d columns; quote any cell that holds the separator", len(cells), len(header.cells))
		}
		if len(cells) > 0 {
			rows = append(rows, row)
		}
	}
}

// Encode writes rows as CSV. A cell that a spreadsheet would run as a formula
// gets an apostrophe in front, which Read removes.
func Encode(header []string, rows [][]string) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, row := range append([][]string{header}, rows...) {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = strings.TrimSpace(cell); isFormula(cells[i]) {
				cells[i] = "'" + cells[i]
			}
		}
		_ = writer.Write(cells) // a buffer cannot fail
	}
	writer.Flush()
	return out.Bytes()
}

func isFormula(cell string) bool {
	return strings.IndexAny(strings.TrimLeft(cell, "'"), "=+-@") == 0
}
