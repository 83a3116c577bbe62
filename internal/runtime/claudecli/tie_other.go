//go:build !linux

package claudecli

import "os/exec"

// tieToParent can do nothing here: a child of a killed speca runs until its
// allowance or its closed output stops it.
func tieToParent(*exec.Cmd) {}
