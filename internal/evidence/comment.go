package evidence

import (
	"slices"
	"strings"

	"speca/internal/record"
)

// Substantial reports whether any of the citations is more than a comment, which enforces nothing.
func Substantial(citations []record.Citation) bool {
	return slices.ContainsFunc(citations, func(citation record.Citation) bool {
		return slices.ContainsFunc(slices.Collect(strings.Lines(citation.Text)), isCode)
	})
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	if _, after, closed := strings.Cut(line, "*/"); closed && strings.HasPrefix(line, "/*") {
		line = strings.TrimSpace(after)
	}
	return line != "" && !slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "# ", "## "}, func(mark string) bool {
		return strings.HasPrefix(line+" ", mark)
	})
}
