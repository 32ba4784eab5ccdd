package tooling

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/rules"
)

// Handler says how to answer a tool's calls: by running Command if there is one, else with Output.
type Handler struct {
	Command []string
	// Dir is the command's working directory, and where a program such as ./tool.sh is found.
	// Empty means this process's working directory.
	Dir    string
	Env    map[string]string // added to the command's environment, and treated as secret
	Output string
}

// resolved returns the handler with the full path of its program.
func (h Handler) resolved() (Handler, error) {
	if len(h.Command) == 0 {
		return h, nil
	}
	dir, err := filepath.Abs(h.Dir)
	if err != nil {
		return h, err
	}
	program := h.Command[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	if program, err = exec.LookPath(program); err != nil {
		return h, err
	}
	h.Dir, h.Command = dir, append([]string{program}, h.Command[1:]...)
	return h, nil
}

// tool is a Handler together with what the server has registered under its name.
type tool struct {
	Handler
	registration
}

func compileRegistered(parameters []byte) (*jsonschema.Schema, error) {
	return rules.CompileToolSchema(rules.RestoreToolSchema(parameters))
}

// checkArguments returns rules.ErrUnchecked if it cannot tell whether the arguments fit.
func checkArguments(ctx context.Context, schema *jsonschema.Schema, arguments []byte) error {
	value, err := rules.DecodeJSON(arguments)
	if err != nil {
		return fmt.Errorf("%w: %w", rules.ErrUnchecked, err)
	}
	return rules.ValidateJSON(ctx, schema, value)
}

// CheckOutput says why the server would refuse output as a tool's answer.
func CheckOutput(output string) error {
	switch {
	case len(output) > MaxOutputBytes:
		return errTooMuchOutput
	case strings.TrimSpace(output) == "":
		return errors.New("its output is empty")
	case !utf8.ValidString(output):
		return errors.New("its output is not UTF-8 text")
	}
	return nil
}

// splitEnvironment returns the variables of this process that a command inherits, and the names
// of those that it does not. A variable is withheld if it holds a credential, as the TF_VAR_
// that filled the provider block does.
func splitEnvironment(redact func(string) string) (inherited, withheld []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value != "" && isOwnCredential(name) || redact(value) != value {
			withheld = append(withheld, name)
		} else {
			inherited = append(inherited, variable)
		}
	}
	slices.Sort(withheld)
	return inherited, withheld
}

func isOwnCredential(name string) bool {
	return strings.HasPrefix(strings.ToUpper(name), "ENVAI_") && rules.NamesCredential(name)
}

// DescribeWithheld returns a warning about withheld variables that a user may have expected a
// command to get, or "" if there are none. It does not mention variables such as ENVAI_API_KEY.
func DescribeWithheld(names []string) string {
	names = slices.DeleteFunc(slices.Clone(names), isOwnCredential)
	if len(names) == 0 {
		return ""
	}
	return "These variables hold one of the provider's credentials, so tool commands ran without them: " + strings.Join(names, ", ") +
		". To pass one on, or to set it to something else, name it in the tool's env."
}

// run returns the command's output, and its standard error with the values of Env masked.
func (t *tool) run(ctx context.Context, inherited []string, callID string, arguments []byte) (output, stderr string, err error) {
	env := append(slices.Clone(inherited), "PWD="+t.Dir)
	for name, value := range t.Env {
		env = append(env, name+"="+value)
	}
	out, diagnostics, err := runCommand(ctx, t.Command, t.Dir, append(env, "ENVAI_CALL_ID="+callID), arguments)

	// Longest first, so that a secret which contains another is masked whole.
	for _, secret := range slices.SortedFunc(maps.Values(t.Env), func(a, b string) int { return len(b) - len(a) }) {
		if secret = strings.TrimSpace(secret); secret != "" {
			diagnostics = bytes.ReplaceAll(diagnostics, []byte(secret), []byte("***"))
		}
	}
	return string(rules.TrimBOM(out)), string(diagnostics), err
}
