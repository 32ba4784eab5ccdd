package main

import (
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
)

// progressLine is one line of a terminal that is written over as work goes on. It shows nothing
// in a file or a pipe, so that logs stay clean.
type progressLine struct {
	out   io.Writer
	width int
}

func newProgressLine(out io.Writer) *progressLine {
	if file, ok := out.(*os.File); !ok || !isatty.IsTerminal(file.Fd()) {
		out = io.Discard
	}
	return &progressLine{out: out}
}

func (p *progressLine) show(text string) {
	p.width = max(p.width, len(text))
	fmt.Fprintf(p.out, "\r%-*s", p.width, text)
}

func (p *progressLine) clear() {
	p.show("")
	fmt.Fprint(p.out, "\r")
}
