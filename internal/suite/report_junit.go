package suite

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"time"

	"terraform-provider-envai/internal/assertion"
	"terraform-provider-envai/internal/plaintext"
)

type junitDocument struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitTotals
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Line      int           `xml:"line,attr,omitempty"`
	Time      string        `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit reports a case that did not run as an error. CI systems show a skipped one as harmless.
func (r *Report) junit() ([]byte, error) {
	name := plaintext.Clean(cmp.Or(r.Description, r.Suite))
	suite := junitSuite{junitTotals: junitTotals{
		Name: name, Failures: r.count(assertion.Fail), Errors: r.count(assertion.Error), Time: junitTime(r.Duration),
	}}
	// CI systems keep one result for each name, so a pass could hide a failure of the same name.
	seen := map[string]int{}
	for _, c := range r.Cases {
		testCase := junitCase{Name: plaintext.Clean(c.Name), ClassName: name, File: c.Position.File, Line: c.Position.Line, Time: junitTime(c.Duration)}
		if seen[c.Name]++; seen[c.Name] > 1 {
			testCase.Name += fmt.Sprintf(" #%d", seen[c.Name])
		}
		switch c.Outcome {
		case assertion.Fail:
			testCase.Failure = &junitProblem{c.headline(), c.transcript()}
		case assertion.Error:
			testCase.Error = &junitProblem{c.headline(), c.transcript()}
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	if r.Stopped != "" {
		suite.Errors++
		suite.Cases = append(suite.Cases, junitCase{
			Name: "(the whole run)", ClassName: name, Time: junitTime(0),
			Error: &junitProblem{excerpt(r.stopNote()), plaintext.Clean(r.stopNote())},
		})
	}
	suite.Tests = len(suite.Cases)

	content, err := xml.MarshalIndent(junitDocument{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	return append([]byte(xml.Header), content...), err
}

func junitTime(duration Duration) string {
	return fmt.Sprintf("%.3f", time.Duration(duration).Seconds())
}
