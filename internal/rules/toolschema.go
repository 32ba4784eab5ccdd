package rules

import (
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// schemaURL names the one document that a compiler is given.
const schemaURL = "envai:///schema"

// CompileToolSchema compiles a tool's parameters: a JSON Schema with an object root.
func CompileToolSchema(raw []byte) (*jsonschema.Schema, error) {
	document, err := DecodeJSON(raw)
	if err != nil {
		return nil, err
	}
	if root, _ := document.(map[string]any); root["type"] != "object" {
		return nil, errors.New(`the root of the schema must have "type": "object"`)
	}
	return CompileSchema(document)
}

// CompileSchema compiles a decoded JSON Schema. It reads no file and no URL.
// Use the result with [ValidateJSON].
func CompileSchema(document any) (*jsonschema.Schema, error) {
	if err := CheckJSON(document); err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.UseRegexpEngine(compileECMAScript)
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}

	schema, err := compiler.Compile(schemaURL)
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("the schema refers to %q, and nothing is fetched: copy what it needs under $defs",
			strings.TrimPrefix(load.URL, "envai:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, fmt.Errorf("not a valid JSON Schema: %w", invalid.Err)
	}
	return schema, err
}
