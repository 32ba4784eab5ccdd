package rules

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"terraform-provider-envai/internal/plaintext"
)

// schemaURL names the one document that a compiler is given.
const schemaURL = "envai:///schema"

// What an error shows of an invalid schema.
const (
	maxSchemaFaults     = 3
	maxSchemaFaultWidth = 300
)

// drafts are tried in turn on a schema that has no "$schema". Many generators
// write an older draft, such as a tuple under "items", without saying so.
var drafts = []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft2019, jsonschema.Draft7, jsonschema.Draft4}

// changedKeywords take another kind of value in older drafts.
var changedKeywords = []string{"items", "$id", "exclusiveMinimum", "exclusiveMaximum"}

// ToolSchema accepts what the server accepts as a tool's parameters: JSON with
// "type": "object" at its root. The schema need not compile.
func ToolSchema(text string) error {
	_, err := decodeToolSchema([]byte(text))
	return err
}

func decodeToolSchema(raw []byte) (any, error) {
	document, err := DecodeJSON(raw)
	if err != nil {
		return nil, err
	}
	if root, _ := document.(map[string]any); root["type"] != "object" {
		return nil, errors.New(`the root of the schema must have "type": "object"`)
	}
	return document, nil
}

// CompileToolSchema compiles a tool's parameters: a JSON Schema with an object root.
func CompileToolSchema(raw []byte) (*jsonschema.Schema, error) {
	document, err := decodeToolSchema(raw)
	if err != nil {
		return nil, err
	}
	return CompileSchema(document)
}

// CompileSchema compiles a decoded JSON Schema. It reads no file and no URL.
// Use the result with [ValidateJSON]. An error has a few lines at most.
func CompileSchema(document any) (*jsonschema.Schema, error) { return compileSchema(document, false) }

// CompileSchemaWithFormats is CompileSchema for a schema whose "format" keywords must hold.
// Newer drafts otherwise take them for comments.
func CompileSchemaWithFormats(document any) (*jsonschema.Schema, error) {
	return compileSchema(document, true)
}

func compileSchema(document any, checkFormats bool) (*jsonschema.Schema, error) {
	if err := CheckJSON(document); err != nil {
		return nil, err
	}
	var faults map[string]string
	for _, draft := range drafts {
		schema, err := compileAs(draft, document, checkFormats)
		invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err)
		if !ok {
			return schema, explainCompileError(err)
		}
		faults = map[string]string{}
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			collectFaults(cause, faults)
		}
		// Any other error applies to every draft. An older draft could accept the schema only by
		// ignoring that keyword.
		certain := maps.Clone(faults)
		maps.DeleteFunc(certain, func(pointer, _ string) bool { return slices.Contains(changedKeywords, path.Base(pointer)) })
		if len(certain) > 0 {
			return nil, describeFaults(certain)
		}
	}
	return nil, describeFaults(faults)
}

// collectFaults gives each wrong place in a schema its first message, by JSON pointer.
func collectFaults(failure *jsonschema.ValidationError, faults map[string]string) {
	for _, cause := range failure.Causes {
		collectFaults(cause, faults)
	}
	pointer := "/" + strings.Join(failure.InstanceLocation, "/")
	if _, known := faults[pointer]; !known && len(failure.Causes) == 0 {
		faults[pointer] = failure.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	}
}

func describeFaults(faults map[string]string) error {
	lines := []string{"not a valid JSON Schema:"}
	for i, pointer := range slices.Sorted(maps.Keys(faults)) {
		if i == maxSchemaFaults {
			lines = append(lines, fmt.Sprintf("and %d more", len(faults)-i))
			break
		}
		lines = append(lines, plaintext.Line("at "+pointer+": "+faults[pointer], maxSchemaFaultWidth))
	}
	return errors.New(strings.Join(lines, "\n"))
}

func compileAs(draft *jsonschema.Draft, document any, checkFormats bool) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	if checkFormats {
		compiler.AssertFormat()
	}
	compiler.DefaultDraft(draft)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compileECMAScript)
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	return compiler.Compile(schemaURL)
}

func explainCompileError(err error) error {
	if err == nil {
		return nil
	}
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf(`"$ref" or "$schema" refers to %.200q, and nothing is fetched: copy what it needs under $defs`,
			strings.TrimPrefix(load.URL, "envai:///"))
	}
	text := strings.ReplaceAll(err.Error(), schemaURL, "")
	_, noPointer := errors.AsType[*jsonschema.JSONPointerNotFoundError](err)
	if _, noAnchor := errors.AsType[*jsonschema.AnchorNotFoundError](err); noPointer || noAnchor {
		text = `"$ref" leads nowhere: ` + text
	}
	return errors.New(plaintext.Line(text, maxSchemaFaultWidth))
}
