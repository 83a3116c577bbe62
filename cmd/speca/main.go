// Command speca audits source code against its written specification.
package main

import (
	"os"

	"speca/internal/cli"
)

func main() { os.Exit(cli.Main()) }
