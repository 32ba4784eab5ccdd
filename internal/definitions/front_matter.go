package definitions

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-envai/internal/document"
)

// Limits on a front matter with its aliases written out. See [document.Limits].
const (
	MaxAliasGrowth   = 20
	MaxExpandedBytes = 2 * MaxMarkdownBytes
)

func decodeFrontMatter(file document.Field, text string) (document.Field, bool) {
	root := file.ParseYAML(text)
	if root == nil {
		return file, false
	}
	if root.Kind != yaml.MappingNode {
		file.AtLine(root.Line).Faultf("the front matter must be lines of key: value")
		return file, false
	}
	// Python's YAML parser reads yes and no as booleans. Accept them for the keys that must be booleans.
	for i := 0; i < len(root.Content); i += 2 {
		var flag bool
		key, value := root.Content[i], root.Content[i+1]
		if strings.HasPrefix(key.Value, "can_write_") && value.Style == 0 && value.Tag == "!!str" && value.Decode(&flag) == nil {
			value.Tag, value.Value = "!!bool", strconv.FormatBool(flag)
		}
	}
	return file.Decode(root, len(text), document.Limits{
		Subject: "the front matter", MaxAliasGrowth: MaxAliasGrowth, MaxExpandedBytes: MaxExpandedBytes,
	})
}
