package record

// TargetInfo is TARGET_INFO.json: what is audited, against what.
type TargetInfo struct {
	FormatVersion int    `json:"format_version,omitempty"`
	ProjectName   string `json:"project_name"`
	// Repo is a directory or a git URL.
	Repo string `json:"target_repo"`
	// Commit is a commit, branch or tag; empty means the directory as it stands, or the URL's HEAD.
	Commit      string   `json:"target_commit,omitempty"`
	Language    string   `json:"target_language,omitempty"`
	Layer       string   `json:"target_layer,omitempty"`
	Description string   `json:"description,omitempty"`
	Specs       []string `json:"spec_sources,omitempty"`
}

// Scope is BUG_BOUNTY_SCOPE.json, whichever of its shapes the file has.
type Scope struct {
	Program string
	// InPaths and OutPaths are the entries that are paths or globs; code applies them.
	InPaths, OutPaths []string
	// InProse and OutProse are the other entries; gate 3 applies them.
	InProse, OutProse []string
	Trust             []TrustAssumption
	Rubric            []SeverityRule // most severe first
	KnownIssues       []string
	Notes             []string
}

// TrustAssumption says how far one party or source of input is trusted.
type TrustAssumption struct {
	Name        string
	Level       string // TRUSTED, SEMI_TRUSTED or UNTRUSTED
	Description string
}

// SeverityRule says what earns a severity.
type SeverityRule struct {
	Severity    Severity
	Description string
	Examples    []string
}
