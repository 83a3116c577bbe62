package artifact

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Restore unpacks an archive into dir, once all of it has passed Verify. A
// folder that is not empty needs force, which overwrites files and deletes none.
func (m Manifest) Restore(ctx context.Context, archive, dir string, force bool) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && !force {
		return fmt.Errorf("%s is not empty; choose another --out, or pass --force to overwrite its files", dir)
	}
	if err := m.Verify(ctx, archive); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return m.walk(ctx, archive, func(name string, content io.Reader) error {
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
		file, err := root.Create(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	})
}

// Verify checks an archive against the manifest, and writes nothing.
func (m Manifest) Verify(ctx context.Context, archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	_, hash, err := copyHashed(io.Discard, file)
	if err != nil {
		return err
	}
	if !strings.EqualFold(hash, m.ArchiveHash) {
		return fmt.Errorf("%s has SHA-256 %s, but its manifest says %q; get both again", archive, hash, m.ArchiveHash)
	}
	seen := map[string]bool{}
	err = m.walk(ctx, archive, func(name string, content io.Reader) error {
		_, hash, err := copyHashed(io.Discard, content)
		if err == nil && m.Files != nil && m.Files[name] != hash {
			return errors.New("its hash is not the manifest's")
		}
		seen[name] = true
		return err
	})
	if err == nil && len(seen) != m.FileCount {
		return fmt.Errorf("%s holds %d files, but its manifest says %d", archive, len(seen), m.FileCount)
	}
	return err
}

// walk visits each file by its path below the root. It stops at anything but a
// plain file inside the root, and at more bytes than the manifest declares.
func (m Manifest) walk(ctx context.Context, archive string, visit func(name string, content io.Reader) error) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	decompressor, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer decompressor.Close()
	entries := tar.NewReader(decompressor)
	for left := m.Bytes; ctx.Err() == nil; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", archive, err)
		}
		name, inside := strings.CutPrefix(path.Clean(header.Name), m.Root+"/")
		switch left -= header.Size; {
		case header.Typeflag == tar.TypeDir:
		case header.Typeflag != tar.TypeReg:
			err = errors.New("it is a link or a special file")
		case !inside || !filepath.IsLocal(name):
			err = fmt.Errorf("it is outside %s", m.Root)
		case left < 0:
			err = fmt.Errorf("the archive is larger than the %d bytes that its manifest says", m.Bytes)
		default:
			err = visit(name, entries)
		}
		if err != nil {
			return fmt.Errorf("%s: cannot restore %q: %w", archive, header.Name, err)
		}
	}
	return ctx.Err()
}
