package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"speca/internal/record"
)

const (
	maxPages = 5000
	// minPageText is the average number of bytes of text on a page below which a PDF is taken to be a scan.
	minPageText = 20
	// layoutVersion changes with the way pages become text, and so retires cached text.
	layoutVersion = "1"
)

// pdfText gives a PDF as plain text, from the cache if it was read before.
func (p Parser) pdfText(ctx context.Context, data []byte) (string, error) {
	cached := filepath.Join(p.CacheDir, record.Digest(layoutVersion, string(data))+".txt")
	if p.CacheDir != "" {
		if text, err := os.ReadFile(cached); err == nil {
			return string(text), nil
		}
	}
	pages, err := p.readPDF(ctx, data)
	if err != nil {
		return "", err
	}
	text := layOut(pages)
	if len(strings.Join(strings.Fields(text), "")) < minPageText*len(pages) {
		return "", errors.New("a PDF without text, most likely a scan; run it through OCR, or give another version of the document")
	}
	if p.CacheDir != "" {
		err = maybe.WriteFile(cached, []byte(text), 0o600)
	}
	return text, err
}

// readPDF runs PDFium as WebAssembly, with no access to files.
func (p Parser) readPDF(ctx context.Context, data []byte) ([][]pdfLine, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if p.CacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(p.CacheDir)
		if err != nil {
			return nil, err
		}
		defer cache.Close(ctx)
		config = config.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	defer pool.Close()
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	defer instance.Close()
	return readPages(ctx, instance, data)
}

func readPages(ctx context.Context, instance pdfium.Pdfium, data []byte) ([][]pdfLine, error) {
	file, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) {
		return nil, errors.New("a PDF locked with a password; save a copy without one")
	} else if err != nil {
		return nil, fmt.Errorf("a damaged PDF (%w); download it again", err)
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("%d pages, and the limit is %d; give the chapters that matter", count.PageCount, maxPages)
	}
	pages := make([][]pdfLine, count.PageCount)
	for i := range pages {
		page, err := instance.GetPageTextStructured(&requests.GetPageTextStructured{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}},
			Mode: requests.GetPageTextStructuredModeChars, CollectFontInformation: true,
		})
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		pages[i] = pdfLines(page.Chars)
	}
	return pages, nil
}
