package source

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var shorthand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(rfc|eip|erc)[- ]?0*([1-9]\d{0,4})\b`) })

// webAddress gives the URL that a source stands for, if it is a URL or a shorthand.
func webAddress(source string) (*url.URL, bool) {
	if match := shorthand().FindStringSubmatch(source); match != nil && match[0] == source {
		source = standardAddress(match[1], match[2])
	}
	address, err := url.Parse(source)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, false
	}
	address.Fragment = ""
	return address, true
}

func standardAddress(series, number string) string {
	switch strings.ToLower(series) {
	case "rfc":
		return "https://www.rfc-editor.org/rfc/rfc" + number + ".txt"
	case "eip":
		return "https://raw.githubusercontent.com/ethereum/EIPs/master/EIPS/eip-" + number + ".md"
	}
	return "https://raw.githubusercontent.com/ethereum/ERCs/master/ERCS/erc-" + number + ".md"
}

// rawAddress gives the file itself for the page in which GitHub shows it. Other addresses stay.
func rawAddress(address *url.URL) *url.URL {
	parts := strings.SplitN(strings.Trim(address.Path, "/"), "/", 4)
	if !isGitHub(address) || len(parts) < 4 || parts[2] != "blob" && parts[2] != "raw" {
		return address
	}
	return &url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: "/" + parts[0] + "/" + parts[1] + "/" + parts[3]}
}

func isGitHub(address *url.URL) bool {
	return strings.TrimPrefix(strings.ToLower(address.Host), "www.") == "github.com"
}

// Cited lists the RFCs, EIPs and ERCs that texts mention, as shorthands, the most mentioned first.
func Cited(texts []string) []string {
	var cited []string
	counts := map[string]int{}
	for _, text := range texts {
		if lower := strings.ToLower(text); !strings.Contains(lower, "rfc") && !strings.Contains(lower, "eip") && !strings.Contains(lower, "erc") {
			continue
		}
		for _, match := range shorthand().FindAllStringSubmatch(text, -1) {
			name := strings.Replace(strings.ToLower(match[1])+"-", "rfc-", "rfc", 1) + match[2]
			if counts[name]++; counts[name] == 1 && name != "rfc2119" && name != "rfc8174" { // these two define MUST
				cited = append(cited, name)
			}
		}
	}
	slices.SortStableFunc(cited, func(a, b string) int { return counts[b] - counts[a] })
	return cited
}
