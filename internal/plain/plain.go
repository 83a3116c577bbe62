// Package plain turns bytes from outside into text, and keeps that text from
// acting on a terminal.
package plain

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Decode reads data as UTF-8, or as UTF-16 if its byte-order mark says so.
// Bytes that are neither become U+FFFD.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(encoding.BOMOverride(encoding.UTF8.NewDecoder()), data) // these decoders replace, never fail
	return text
}

// ReadFile reads a file that a person may have saved, and decodes it.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	return Decode(data), err
}

// Text replaces control and direction-changing characters, but for newline and tab.
func Text(s string) string { return strings.Map(harmless, strings.ReplaceAll(s, "\r", "")) }

// Writer passes on what is written to it as Text does.
func Writer(w io.Writer) io.Writer { return transform.NewWriter(w, runes.Map(harmless)) }

func harmless(r rune) rune {
	if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return unicode.ReplacementChar
	}
	return r
}

// Line is Text on one line, with single spaces.
func Line(s string) string { return strings.Join(strings.Fields(Text(s)), " ") }

// Count gives a number with its noun: "1 task", "2 tasks", "3 properties".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
