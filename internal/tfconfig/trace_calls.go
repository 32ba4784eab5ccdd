package tfconfig

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// traceCall follows the functions whose result can be written back into their argument.
func (s scope) traceCall(call *hclsyntax.FunctionCallExpr, steps []string) (Source, error) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return Source{}, comesFrom(call)
	}
	first := call.Args[0]
	switch call.Name {
	case "file":
		if path, ok := asString(s.eval(first)); ok {
			return Source{File: s.config.Abs(path)}, nil
		}
		return Source{}, errors.New("it comes from file(), whose path cannot be worked out")
	case "trimspace", "chomp":
		source, err := s.trace(first, steps)
		source.Trimmed = true
		return source, err
	case "jsonencode", "tomap", "tolist", "toset", "tostring":
		return s.trace(first, steps)
	case "jsondecode":
		return s.traceDocument(call, first, nil, JSON, steps...)
	case "yamldecode":
		return s.traceDocument(call, first, nil, YAML, steps...)
	case "try", "coalesce": // setting the first choice makes it the result
		return s.trace(first, steps)
	case "lookup":
		if key, ok := asString(s.eval(call.Args[1])); ok {
			return s.trace(first, slices.Concat([]string{key}, steps))
		}
	case "merge":
		return s.traceMerge(call, steps)
	case providerPrefix + "agent_markdown":
		return s.traceMarkdown(call, first, nil, steps)
	case providerPrefix + "definitions":
		return s.traceDefinitions(call, steps)
	}
	return Source{}, comesFrom(call)
}

// traceDocument returns a path in the file whose text a call decodes. That text is at textSteps in text.
func (s scope) traceDocument(call, text hclsyntax.Expression, textSteps []string, format Format, path ...string) (Source, error) {
	source, err := s.trace(text, textSteps)
	if errors.Is(err, errLiteral) || err == nil && source.Format != Text {
		err = fmt.Errorf("%w of text that is not a file", comesFrom(call))
	}
	return Source{File: source.File, Format: format, Path: path}, err
}

func (s scope) traceMerge(call *hclsyntax.FunctionCallExpr, steps []string) (Source, error) {
	for _, arg := range slices.Backward(call.Args) {
		value := s.eval(arg)
		if len(steps) == 0 || !value.IsKnown() {
			break
		}
		if _, diags := hcl.Index(value, cty.StringVal(steps[0]), nil); !diags.HasErrors() {
			return s.trace(arg, steps)
		}
	}
	return Source{}, comesFrom(call)
}

func (s scope) traceMarkdown(call, text hclsyntax.Expression, textSteps, steps []string) (Source, error) {
	if len(steps) != 1 {
		return Source{}, comesFrom(call)
	}
	switch steps[0] {
	case "system_prompt":
		return s.traceDocument(call, text, textSteps, Body)
	case "tools_enabled":
		steps = []string{"tools", "server"}
	case "external_tools_enabled":
		steps = []string{"tools", "client"}
	}
	return s.traceDocument(call, text, textSteps, FrontMatter, steps...)
}

func (s scope) traceDefinitions(call *hclsyntax.FunctionCallExpr, steps []string) (Source, error) {
	if len(steps) != 3 || len(call.Args) != 2 {
		return Source{}, comesFrom(call)
	}
	collection, key, field := steps[0], steps[1], steps[2]
	if collection == "agents" {
		if _, err := s.trace(call.Args[1], []string{key}); err == nil {
			return s.traceMarkdown(call, call.Args[1], []string{key}, steps[2:])
		}
	}
	if field == "orchestrator_key" {
		field = "orchestrator_id"
	}
	return s.traceDocument(call, call.Args[0], nil, Manifest, collection, key, field)
}

// traceAgentKeys recognises a team's argument that turns the agent keys of a
// manifest into ids, as ids[team.orchestrator_key] or a loop over team.members does.
func (s scope) traceAgentKeys(expr hclsyntax.Expression) (source Source, ok bool) {
	var err error
	switch expr := expr.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return s.traceAgentKeys(expr.Source)
	case *hclsyntax.IndexExpr:
		source, err = s.trace(expr.Key, nil)
	case *hclsyntax.ForExpr:
		source, err = s.trace(expr.CollExpr, nil)
	}
	return source, err == nil && source.Format == Manifest && slices.Contains([]string{"orchestrator_id", "members"}, source.Path[2])
}
