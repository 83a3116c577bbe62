package task

import (
	"fmt"
	"strings"

	"speca/internal/record"
)

// Block marks text as data. Its tag is one that the text does not hold, so nothing in
// the text can close the block and pose as an instruction. Empty text gives no block.
func Block(name, text string) string {
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return ""
	}
	tag := record.ID(name, text)
	for strings.Contains(text, tag) { // a short hash can be searched for
		tag = record.ID(name, text, tag)
	}
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>\n\n", tag, text)
}
