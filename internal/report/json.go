package report

import (
	"encoding/json"
	"io"

	"speca/internal/finding"
)

// WriteJSON writes one finding object a line.
func WriteJSON(w io.Writer, audit *finding.Audit, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, f := range audit.Findings {
		if err := encoder.Encode(f.JSON()); err != nil {
			return err
		}
	}
	return nil
}
