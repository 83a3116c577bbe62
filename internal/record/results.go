package record

// Results is all that currently stands for one target: what reports are made from.
type Results struct {
	Target TargetInfo
	// Root is where the target's files are, or empty if they are not at hand.
	Root string
	Spec Specification
	Records
	Status Status
	// Held gives, by the path of each file read, the ids of the findings that it speaks
	// of. Imported files know only the ids of properties.
	Held map[string][]string
}

// Status is how the last run left things.
type Status struct {
	// Commit is the target's commit, if it is in git.
	Commit string `json:"commit,omitempty"`
	// Since is the --since reference, if the audit was limited to a change.
	Since string `json:"since,omitempty"`
	// Replayed is set when the answers came from a recording.
	Replayed bool `json:"replayed,omitempty"`
	// Open lists the tasks that still lack an answer.
	Open []OpenTask `json:"open_tasks,omitempty"`
	// LeftOut lists files that are not part of the audit, and Unexamined those
	// in scope that no task was shown.
	LeftOut    []Omitted `json:"left_out,omitempty"`
	Unexamined []string  `json:"unexamined,omitempty"`
	// Stale counts stored answers that no longer fit the code, and so are not shown.
	Stale int `json:"-"`
	// Usage is what the last run spent.
	Usage Usage `json:"usage"`
}

// OpenTask is work that was not done, and why.
type OpenTask struct {
	Phase Phase  `json:"phase"`
	Kind  string `json:"kind"`
	// Items are the ids of the sections, statements, properties or findings
	// concerned, or the files of a survey.
	Items []string `json:"items"`
	Cause string   `json:"cause"`
}

// Usage is what model calls consumed.
type Usage struct {
	Calls      int     `json:"calls"`
	Input      int     `json:"input_tokens"` // neither read from the cache nor written to it
	CacheRead  int     `json:"cache_read_tokens"`
	CacheWrite int     `json:"cache_write_tokens"`
	Output     int     `json:"output_tokens"`
	USD        float64 `json:"cost_usd"`
}

// Add sums other into u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.Input += other.Input
	u.CacheRead += other.CacheRead
	u.CacheWrite += other.CacheWrite
	u.Output += other.Output
	u.USD += other.USD
}
