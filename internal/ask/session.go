package ask

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"speca/internal/finding"
	"speca/internal/plain"
	"speca/internal/record"
	"speca/internal/store"
)

// Session is a conversation as it is saved, in ask/NAME.json of the output directory.
type Session struct {
	FormatVersion int    `json:"format_version"`
	FindingID     string `json:"finding_id"`
	Target        string `json:"target"`
	Turns         []Turn `json:"turns"`

	Name string `json:"-"`
	dir  string
}

// OpenSession reads the session with a name, or begins it. Nothing is written before the first answer.
func OpenSession(outputDir, name string) (*Session, error) {
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return nil, fmt.Errorf("%q cannot name a session: use a plain name, such as first-look", name)
	}
	session := &Session{FormatVersion: record.FormatVersion, Name: name, dir: filepath.Join(outputDir, "ask")}
	data, err := plain.ReadFile(session.path())
	if errors.Is(err, fs.ErrNotExist) {
		return session, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, session); err != nil {
		return nil, fmt.Errorf("%s is not a session (%w); choose another --session", session.path(), err)
	}
	if session.FormatVersion != record.FormatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this speca reads %d; choose another --session", session.path(), session.FormatVersion, record.FormatVersion)
	}
	return session, nil
}

// Subject names the session's finding as Audit.Find takes it. It is empty for a new session.
func (s *Session) Subject() string {
	if s.FindingID == "" {
		return ""
	}
	return s.Target + ":" + s.FindingID
}

// Concern makes f the subject of a new session, and refuses it for one about another finding.
func (s *Session) Concern(f finding.Finding) error {
	if s.FindingID == "" {
		s.Target, s.FindingID = f.Target.Name, f.ID
	}
	for member := range f.Members() {
		if member.ID == s.FindingID && member.Target.Name == s.Target {
			return nil
		}
	}
	return fmt.Errorf("the session %s is about %s; choose another --session", s.Name, s.Subject())
}

func (s *Session) path() string { return filepath.Join(s.dir, s.Name+".json") }

// add saves a turn, and its diff as a file of its own for `git apply`.
func (s *Session) add(turn Turn) (Turn, error) {
	if turn.Diff != "" {
		path := filepath.Join(s.dir, fmt.Sprintf("%s-%d.patch", s.Name, len(s.Turns)+1))
		if err := store.WriteFile(path, []byte(turn.Diff)); err != nil {
			return turn, err
		}
		turn.DiffFile = path
	}
	s.Turns = append(s.Turns, turn)
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return turn, err
	}
	return turn, store.WriteFile(s.path(), append(data, '\n'))
}
