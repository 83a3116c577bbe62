//go:build unix

package target

import "golang.org/x/sys/unix"

// stampOf includes the time of the last change, which unlike that of the last modification cannot be set back.
func stampOf(file string) (stamp, error) {
	var status unix.Stat_t
	err := unix.Lstat(file, &status)
	return stamp{status.Size, status.Mtim.Nano(), status.Ctim.Nano()}, err
}
