package main

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"speca/internal/bench/paper"
	"speca/internal/bench/sheet"
	"speca/internal/store"
)

// show saves a report in dir and prints its tables.
func (a *app) show(report paper.Report, dir string) error {
	if err := report.Save(dir); err != nil {
		return err
	}
	if err := report.Print(a.stdout); err != nil {
		return err
	}
	a.progress("wrote %s, with its figures", filepath.Join(dir, "report.md"))
	return nil
}

// saveForReview writes a sheet in which a person may fill in a column. Once
// they have, the file is theirs, and the new sheet goes beside it.
func (a *app) saveForReview(dir, name, column string, data []byte) error {
	rows, err := sheet.Read(filepath.Join(dir, name), column)
	filled := slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Get(column) != "" })
	if filled || err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.progress("kept %s, which has been edited, and wrote new-%[1]s", name)
		name = "new-" + name
	}
	return store.WriteFile(filepath.Join(dir, name), data)
}
