package task

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"speca/internal/record"
)

// Kind is what all tasks of one sort have in common.
type Kind struct {
	Name  string
	Phase record.Phase
	// Prompt is an embedded file, sent as it is. Its first line is "# Task: " and the Name.
	Prompt string
	// Schema gives the JSON Schema of an answer; see SchemaOf.
	Schema func() json.RawMessage
	// Tools says whether the model may read the target.
	Tools bool
	// SecondOpinion marks a kind that judges what another task found.
	SecondOpinion bool
	// TokensPerItem is the usual length of an answer, for estimates and output limits.
	TokensPerItem int

	once   sync.Once
	digest string
}

// Digest hashes the prompt and the schema.
func (k *Kind) Digest() string {
	k.once.Do(func() { k.digest = record.Digest(k.Prompt, string(k.Schema())) })
	return k.digest
}

// Key makes the key of a record that a task of this kind derives from parts.
func (k *Kind) Key(parts ...string) string {
	return record.Digest(append([]string{k.Digest()}, parts...)...)
}

// Decoding makes an Accept function from one that takes the decoded answer and
// notes its faults. An answer with any fault gives no records.
func Decoding[A any](accept func(A, *Faults) record.Records) func(json.RawMessage) (record.Records, error) {
	return func(raw json.RawMessage) (record.Records, error) {
		var answer A
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&answer); err != nil {
			return record.Records{}, fmt.Errorf("the answer does not fit the schema: %w", err)
		}
		var faults Faults
		records := accept(answer, &faults)
		if err := faults.Err(); err != nil {
			return record.Records{}, err
		}
		return records, nil
	}
}
