package ink

import (
	"math"
	"strings"

	"speca/internal/plain"
)

// Printable gives outside text in a form whose width is known and that cannot act on the terminal.
func Printable(text string) string { return strings.ReplaceAll(plain.Text(text), "\t", "    ") }

// Dedent makes lines of code printable, and removes the indentation that they share.
func Dedent(lines []string) []string {
	printed, shared := make([]string, len(lines)), math.MaxInt
	for i, line := range lines {
		printed[i] = Printable(line)
		if code := strings.TrimLeft(printed[i], " "); code != "" {
			shared = min(shared, len(printed[i])-len(code))
		}
	}
	for i, line := range printed {
		printed[i] = line[min(shared, len(line)):]
	}
	return printed
}
