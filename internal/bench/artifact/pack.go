package artifact

import (
	"archive/tar"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"speca/internal/store"
)

// Options describe the artifact to make.
type Options struct {
	RQ, Suffix, Notes, Commit string
	Time                      time.Time
}

var trackName = regexp.MustCompile(`\brq\d[a-z]?\b`)

// Pack writes the archive of source and its manifest into dir. The same files
// under the same folder name always give the same archive.
func Pack(ctx context.Context, source, dir string, options Options) (Manifest, error) {
	created := options.Time.UTC().Truncate(time.Second)
	absolute, err := filepath.Abs(source)
	if err != nil {
		return Manifest{}, err
	}
	if options.RQ = cmp.Or(options.RQ, trackName.FindString(source)); options.RQ == "" {
		return Manifest{}, fmt.Errorf("%s does not say which track it is of; pass --rq", source)
	}
	manifest := Manifest{
		Tag: strings.TrimSuffix(fmt.Sprintf("bench-%s-%s-%s", options.RQ, created.Format("20060102"), options.Suffix), "-"),
		RQ:  options.RQ, Root: filepath.Base(absolute), SourcePath: filepath.Base(absolute),
		Commit: options.Commit, Created: created, Compression: "zstd", Notes: options.Notes, Files: map[string]string{},
	}
	if filepath.IsLocal(source) { // any other path would tell of this machine
		manifest.SourcePath = filepath.ToSlash(filepath.Clean(source))
	}
	if err := CheckTag(manifest.Tag); err != nil {
		return manifest, err
	}
	names, err := listFiles(source)
	if err != nil {
		return manifest, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return manifest, err
	}
	archive, err := os.CreateTemp(dir, ".pack-")
	if err != nil {
		return manifest, err
	}
	defer os.Remove(archive.Name())
	defer archive.Close()
	if err := manifest.write(ctx, archive, os.DirFS(source), names); err != nil {
		return manifest, err
	}
	return manifest, manifest.seal(archive, dir)
}

func listFiles(source string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is a link or a special file; remove it or put a copy in its place", name)
		}
		names = append(names, name)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot pack the folder %s: %w", source, err)
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no files", source)
	}
	return names, nil
}

// write archives the files, and enters them in the manifest.
func (m *Manifest) write(ctx context.Context, w io.Writer, source fs.FS, names []string) error {
	compressor, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedBetterCompression))
	if err != nil {
		return err
	}
	defer compressor.Close()
	archive := tar.NewWriter(compressor)
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.add(archive, source, name); err != nil {
			return fmt.Errorf("packing %s: %w", name, err)
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressor.Close()
}

func (m *Manifest) add(archive *tar.Writer, source fs.FS, name string) error {
	file, err := source.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: m.Root + "/" + name, Mode: 0o644, Size: info.Size()}); err != nil {
		return err
	}
	size, hash, err := copyHashed(archive, file)
	m.Files[name] = hash
	m.FileCount++
	m.Bytes += size
	return err
}

// seal hashes the finished archive, gives it its name and writes the manifest beside it.
func (m *Manifest) seal(archive *os.File, dir string) (err error) {
	if _, err := archive.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if m.ArchiveBytes, m.ArchiveHash, err = copyHashed(io.Discard, archive); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	if err := os.Rename(archive.Name(), filepath.Join(dir, ArchiveName(m.Tag))); err != nil {
		return err
	}
	return store.Write(filepath.Join(dir, ManifestName(m.Tag)), m)
}
