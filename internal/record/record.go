// Package record holds the types that phases exchange and that the output
// directory stores. It imports nothing else of speca.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// FormatVersion is written into every stored file.
const FormatVersion = 1

// Phase names one of the six steps of an audit. The ids sort in the order that they run.
type Phase string

// The phases.
const (
	Discover Phase = "01a"
	Extract  Phase = "01b"
	Derive   Phase = "01e"
	Resolve  Phase = "02c"
	Audit    Phase = "03"
	Review   Phase = "04"
)

// Phases lists the phases in the order they run.
var Phases = []Phase{Discover, Extract, Derive, Resolve, Audit, Review}

// Name is the verb that a person knows the phase by.
func (p Phase) Name() string {
	return [...]string{"discover", "extract", "derive", "resolve", "audit", "review"}[slices.Index(Phases, p)]
}

// ReadsCode reports whether the phase needs a target. The others are done once for any number of them.
func (p Phase) ReadsCode() bool { return p >= Resolve }

// UnmarshalText accepts a phase id in any case.
func (p *Phase) UnmarshalText(text []byte) error { return ParseEnum(p, text, Phases) }

// Severity ranks a property or a finding.
type Severity string

// The severities.
const (
	Critical      Severity = "CRITICAL"
	High          Severity = "HIGH"
	Medium        Severity = "MEDIUM"
	Low           Severity = "LOW"
	Informational Severity = "INFORMATIONAL"
)

// Values lists the severities, least severe first.
func (Severity) Values() []Severity { return []Severity{Informational, Low, Medium, High, Critical} }

// Rank grows with severity; an unset severity ranks below all others.
func (s Severity) Rank() int { return slices.Index(s.Values(), s) }

// UnmarshalText accepts a severity in any case.
func (s *Severity) UnmarshalText(text []byte) error { return ParseEnum(s, text, s.Values()) }

// ParseEnum sets *value to the member of values that text spells, in any case.
// Empty text leaves the value unset.
func ParseEnum[E ~string](value *E, text []byte, values []E) error {
	if len(text) == 0 {
		*value = ""
		return nil
	}
	for _, candidate := range values {
		if strings.EqualFold(string(candidate), strings.TrimSpace(string(text))) {
			*value = candidate
			return nil
		}
	}
	return fmt.Errorf("%q is not one of %v", text, values)
}

// Digest hashes parts to 32 hex digits. Where one part ends is hashed too.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write([]byte(part))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// ID makes a stable identifier such as "PROP-3f2a91c07b" from what defines a thing.
func ID(prefix string, parts ...string) string { return prefix + "-" + Digest(parts...)[:10] }
