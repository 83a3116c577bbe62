package derive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"speca/internal/brief"
	"speca/internal/plain"
	"speca/internal/record"
)

// expertEntry is a property as a person writes it. The original SPECA's names are read too.
type expertEntry struct {
	ID          string          `yaml:"id"`
	PropertyID  string          `yaml:"property_id"`
	Description string          `yaml:"description"`
	Text        string          `yaml:"text"`
	Assertion   string          `yaml:"assertion"`
	Type        string          `yaml:"type"`
	Severity    record.Severity `yaml:"severity"`
	Level       Force           `yaml:"level"`
	Role        string          `yaml:"role"`
	Covers      string          `yaml:"covers"`
	Threat      record.Threat   `yaml:"classification"`
	CWE         []string        `yaml:"cwe_related"`
	SearchWords []string        `yaml:"search_words"`
	// Unknown is expected of the original's properties, and a slip in any other.
	Unknown map[string]yaml.Node `yaml:",inline"`
}

// ReadExpert reads a person's own properties from a YAML or JSON file: a list,
// at the top or under "properties".
func ReadExpert(path string, spec *brief.Spec) ([]record.Property, error) {
	data, err := plain.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--properties: %w", err)
	}
	nodes, err := expertNodes(asYAML(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var result []record.Property
	lineOf := map[string]int{}
	for _, node := range nodes {
		property, err := expertProperty(node, spec)
		if first := lineOf[property.ID]; err == nil && first != 0 {
			err = fmt.Errorf("the property on line %d has the same id or description", first)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, node.Line, err)
		}
		lineOf[property.ID] = node.Line
		result = append(result, property)
	}
	return result, nil
}

// asYAML rewrites what JSON files have and YAML lacks: comments, and surrogate pairs. Lines stay where they are.
func asYAML(data []byte) []byte {
	document, err := hujson.Parse(data)
	if err != nil {
		return data
	}
	document.Standardize()
	for value := range document.All() {
		if literal, ok := value.Value.(hujson.Literal); ok && literal.Kind() == '"' {
			value.Value = hujson.String(literal.String())
		}
	}
	return document.Pack()
}

func expertNodes(data []byte) ([]yaml.Node, error) {
	var nodes []yaml.Node
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		var file struct {
			Properties []yaml.Node `yaml:"properties"`
		}
		err := documents.Decode(&document)
		if err == nil && document.Decode(&file.Properties) != nil {
			err = document.Decode(&file)
		}
		switch {
		case err == nil:
			nodes = append(nodes, file.Properties...)
		case !errors.Is(err, io.EOF):
			return nil, err
		case nodes == nil:
			return nil, errors.New(`no properties found; write a list of entries, each with a "description"`)
		default:
			return nodes, nil
		}
	}
}

func expertProperty(node yaml.Node, spec *brief.Spec) (record.Property, error) {
	for i := 0; i < len(node.Content); i += 2 {
		node.Content[i].Value = strings.ToLower(node.Content[i].Value)
	}
	var written expertEntry
	if node.Kind == yaml.ScalarNode {
		written.Description = node.Value
	} else if err := node.Decode(&written); err != nil {
		return record.Property{}, err
	}
	if unknown := slices.Sorted(maps.Keys(written.Unknown)); len(unknown) > 0 && written.PropertyID == "" {
		return record.Property{}, fmt.Errorf("%q is not a key of a property: use description, id, severity, type, level, role, covers or search_words", unknown[0])
	}
	entry := Entry{
		Description: plain.Line(cmp.Or(written.Description, written.Text) + " " + written.Assertion),
		Role:        written.Role, Level: written.Level, Threat: written.Threat, CWE: written.CWE,
		Severity: written.Severity, SearchWords: written.SearchWords,
	}
	if entry.Description == "" {
		return record.Property{}, fmt.Errorf("the property has no %q", "description")
	}
	if err := entry.Type.UnmarshalText([]byte(strings.ReplaceAll(written.Type, "-", ""))); err != nil {
		return record.Property{}, fmt.Errorf("type: %w", err)
	}
	if _, known := spec.Passages[written.Covers]; known {
		entry.Covers = written.Covers
	} else if strings.HasPrefix(written.Covers, "ST-") {
		return record.Property{}, fmt.Errorf("covers: the specification has no statement %s; `speca trace --json` lists them", written.Covers)
	}
	property := entry.property(record.Expert)
	property.ID = record.ID("PROP", string(record.Expert), cmp.Or(written.PropertyID, written.ID, entry.Description))
	property.Key = Kind.Key(property.ID)
	return property, nil
}
