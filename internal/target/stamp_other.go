//go:build !unix

package target

import "os"

func stampOf(file string) (stamp, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.ModTime().UnixNano()}, nil
}
