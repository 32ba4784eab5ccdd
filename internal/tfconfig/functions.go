package tfconfig

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"go.yaml.in/yaml/v3"
)

// newFunctions returns those of Terraform's functions that commonly build keys and paths.
func (c *Config) newFunctions() map[string]function.Function {
	functions := map[string]function.Function{
		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc,
		"chomp": stdlib.ChompFunc, "coalesce": stdlib.CoalesceFunc, "compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc,
		"contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc,
		"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc, "lookup": stdlib.LookupFunc,
		"lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc,
		"regexall": stdlib.RegexAllFunc, "reverse": stdlib.ReverseListFunc, "setproduct": stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
		"split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc, "trim": stdlib.TrimFunc,
		"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),

		"length":     lengthFunc,
		"replace":    ofStrings(3, replace),
		"startswith": ofStrings(2, func(args []string) (cty.Value, error) { return cty.BoolVal(strings.HasPrefix(args[0], args[1])), nil }),
		"endswith":   ofStrings(2, func(args []string) (cty.Value, error) { return cty.BoolVal(strings.HasSuffix(args[0], args[1])), nil }),
		"yamldecode": ofStrings(1, yamlDecode),
		"abspath":    ofPath(c.Abs), "pathexpand": ofPath(c.Abs), "basename": ofPath(filepath.Base), "dirname": ofPath(filepath.Dir),
		"fileset": ofStrings(2, c.fileSet),
		"file": ofStrings(1, func(args []string) (cty.Value, error) {
			text, err := c.ReadFile(c.Abs(args[0]))
			return cty.StringVal(text), err
		}),
		"fileexists": ofStrings(1, func(args []string) (cty.Value, error) {
			_, err := os.Stat(c.Abs(args[0]))
			return cty.BoolVal(err == nil), nil
		}),
	}
	addProviderFunctions(functions)
	return functions
}

// ofStrings makes a function whose arguments are all strings.
func ofStrings(count int, call func(args []string) (cty.Value, error)) function.Function {
	parameters := make([]function.Parameter, count)
	for i := range parameters {
		parameters[i].Type = cty.String
	}
	return function.New(&function.Spec{
		Params: parameters,
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return call(texts)
		},
	})
}

func ofPath(convert func(string) string) function.Function {
	return ofStrings(1, func(args []string) (cty.Value, error) { return cty.StringVal(filepath.ToSlash(convert(args[0]))), nil })
}

// lengthFunc also takes strings and objects, which the library's function does not.
var lengthFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if args[0].Type() == cty.String {
			return stdlib.Strlen(args[0])
		}
		return cty.NumberIntVal(int64(args[0].LengthInt())), nil
	},
})

func replace(args []string) (cty.Value, error) {
	text, search, replacement := cty.StringVal(args[0]), args[1], cty.StringVal(args[2])
	if len(search) > 1 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/") {
		return stdlib.RegexReplace(text, cty.StringVal(search[1:len(search)-1]), replacement)
	}
	return stdlib.Replace(text, cty.StringVal(search), replacement)
}

func yamlDecode(args []string) (cty.Value, error) {
	var decoded any
	err := yaml.Unmarshal([]byte(args[0]), &decoded)
	return fromJSON(decoded), err
}

func (c *Config) fileSet(args []string) (cty.Value, error) {
	base := c.Abs(args[0])
	// The pattern may lead out of the directory, so it is joined to it first.
	matches, err := doublestar.FilepathGlob(filepath.Join(base, args[1]), doublestar.WithFilesOnly())
	if len(matches) == 0 {
		return cty.SetValEmpty(cty.String), err
	}
	names := make([]cty.Value, len(matches))
	for i, match := range matches {
		name, _ := filepath.Rel(base, match) // both are absolute
		names[i] = cty.StringVal(filepath.ToSlash(name))
	}
	return cty.SetVal(names), nil
}
