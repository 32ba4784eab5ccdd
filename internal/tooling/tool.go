package tooling

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// Handler says how to answer a tool's calls: by running Command if there is one, else with Output.
type Handler struct {
	Command []string
	Env     map[string]string // added to the command's environment, and treated as secret
	Output  string
}

// tool is a Handler together with what the server has registered under its name.
type tool struct {
	Handler
	schema    *jsonschema.Schema
	timeLimit time.Duration
}

func loadTool(ctx context.Context, client *envaiclient.Client, name string, handler Handler) (*tool, error) {
	if len(handler.Command) > 0 {
		if _, err := exec.LookPath(handler.Command[0]); err != nil {
			return nil, err
		}
	}
	registered, err := client.GetTool(ctx, name)
	if envaiclient.IsNotFound(err) {
		return nil, errors.New("no tool of this name is registered in the project")
	}
	if err != nil {
		return nil, err
	}
	schema, err := compileRegistered(registered.Parameters)
	if err != nil {
		return nil, fmt.Errorf("its registered parameters: %w", err)
	}
	// The server's clock starts before the request is sent, and the answer has yet to travel.
	timeout := time.Duration(cmp.Or(registered.TimeoutSeconds, rules.DefaultToolTimeout)) * time.Second
	return &tool{Handler: handler, schema: schema, timeLimit: timeout * 9 / 10}, nil
}

func compileRegistered(parameters []byte) (*jsonschema.Schema, error) {
	return rules.CompileToolSchema(rules.RestoreToolSchema(parameters))
}

func checkArguments(schema *jsonschema.Schema, arguments []byte) error {
	value, err := rules.DecodeJSON(arguments)
	if err != nil {
		return err
	}
	return schema.Validate(value)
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

// inheritedEnv is this process's environment without Envai's variables, and without any other
// that holds a credential, such as the TF_VAR_ that the provider block was filled from.
func inheritedEnv(redact func(string) string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(strings.ToUpper(name), "ENVAI_") || redact(value) != value
	})
}

// run returns the command's output, and its standard error with the values of Env masked.
func (t *tool) run(ctx context.Context, inherited []string, callID string, arguments []byte) (output, stderr string, err error) {
	env := slices.Clone(inherited)
	for name, value := range t.Env {
		env = append(env, name+"="+value)
	}
	out, diagnostics, err := runCommand(ctx, t.Command, append(env, "ENVAI_CALL_ID="+callID), arguments)

	// Longest first, so that a secret which contains another is masked whole.
	for _, secret := range slices.SortedFunc(maps.Values(t.Env), func(a, b string) int { return len(b) - len(a) }) {
		if secret = strings.TrimSpace(secret); secret != "" {
			diagnostics = bytes.ReplaceAll(diagnostics, []byte(secret), []byte("***"))
		}
	}
	return string(rules.TrimBOM(out)), string(diagnostics), err
}
